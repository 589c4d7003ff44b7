//! A Prisma schema, as the client that is generated from it: its enums, its models, and what the client's methods take.

use std::sync::LazyLock;

use heck::ToLowerCamelCase;

use super::string::unquote;
use crate::syntax::{Grammar, Syntax, Tree};
use vocable_ir::*;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_prisma::LANGUAGE.into(), &["program"]));
/// The specifier that stands for all the files of a file's own schema.
pub(super) const SCHEMA: &str = "<schema>";
/// Each file's part of the client.
const DELEGATES: &str = "$Delegates";
const SCALARS: [&str; 8] = ["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Bytes"];

pub(super) fn lower(text: &str) -> Module {
    let tree = Tree::parse(&GRAMMAR, text, std::slice::from_ref(&(0..text.len())), &[]);
    let (mut schema, root) = (Schema { ir: Builder::new(), steps: Vec::new(), enums: Vec::new() }, tree.root());
    let declarations = if root.kind() == "ERROR" { vec![root] } else { root.children().collect() };
    let (broken, whole): (Vec<Syntax>, Vec<Syntax>) = declarations.into_iter().partition(|it| it.is_damaged());
    whole.iter().filter(|it| it.kind() == "enum_declaration").for_each(|it| schema.enumeration(*it));
    let models =
        whole.iter().filter(|it| matches!(it.kind(), "model_declaration" | "view_declaration" | "type_declaration"));
    let delegates = models.filter_map(|it| schema.model(*it)).collect();
    schema.client(delegates);
    for node in broken {
        let hole = schema.ir.hole(
            node.error().map_or(node.span(), |it| it.0),
            vec![node.span()],
            "the grammar cannot read it",
            text,
        );
        if let Some(name) = node.child("identifier") {
            schema.define(name, node, hole);
            schema.export(name.text(), name.span(), hole);
        }
        schema.steps.push(hole);
    }
    schema.ir.finish(schema.steps, tree.directives())
}

/// The one schema in a file of zod-prisma-types, which is also its default export.
pub(super) fn validator_in(specifier: &str) -> Option<&str> {
    let mut parts = specifier.trim_end_matches(".js").rsplit('/');
    parts.next().filter(|it| it.ends_with("Schema") && matches!(parts.next(), Some("modelSchema" | "inputTypeSchemas")))
}

/// The first argument of `@name(…)` or `@@name(…)`.
fn attribute<'t>(holder: Syntax<'t>, name: &str) -> Option<Syntax<'t>> {
    let attributes = holder.children().filter(|it| matches!(it.kind(), "attribute" | "block_attribute_declaration"));
    let call = attributes.filter_map(Syntax::first).find(|it| it.first().is_some_and(|it| it.text() == name))?;
    let given = call.child("arguments")?.first()?;
    if given.kind() == "type_expression" { given.children().last() } else { Some(given) }
}

struct Schema<'t> {
    ir: Builder,
    steps: Vec<NodeId>,
    /// Those of this file.
    enums: Vec<&'t str>,
}

impl<'t> Schema<'t> {
    fn define(&mut self, name: Syntax, declaration: Syntax, value: NodeId) {
        let outer = self.ir.open_symbol(name.text());
        self.ir.close_symbol(outer, name.span(), value, Some(declaration.span()));
    }

    fn export(&mut self, name: &str, span: Span, value: NodeId) {
        let variable = self.ir.declare(name);
        self.ir.export(name, variable);
        self.steps.push(self.ir.assign(span, variable, value));
    }

    fn export_type(&mut self, name: &str, written: NodeId) {
        let variable = self.ir.declare(name);
        self.ir.export(name, variable);
        self.ir.variable_mut(variable).types.push(written);
    }

    /// `OrderSchema`, as zod-prisma-types makes it of a model or an enum.
    fn export_validator(&mut self, name: Syntax) {
        let (span, allowed) = (name.span(), self.named(name.span(), name.text()));
        let rest = Entry::Spread(self.ir.unknown(span, Reason::ExternalCode, &[]));
        let implied = Entry::Pair { key: self.ir.text(span, IMPLIED), value: self.ir.either(span, &[]) };
        let validator = self.ir.object(span, Shape::Record, vec![rest, implied]);
        self.ir.adjust(validator, |it| {
            (it.defines, it.mutability, it.validates) = (true, Mutability::Frozen, Some(allowed))
        });
        self.export(&format!("{}Schema", name.text()), span, validator);
    }

    /// A type that any file of the schema may declare.
    fn named(&mut self, span: Span, name: &str) -> NodeId {
        let import = self.ir.add(span, Kind::Import { module: word(SCHEMA), name: Some(word(name)) });
        self.ir.annotation(span, Type::Named(import))
    }

    /// Any of these types, or a list of them.
    fn some_of(&mut self, span: Span, names: &[String]) -> NodeId {
        let arms: Box<[NodeId]> = names.iter().map(|it| self.named(span, it)).collect();
        let one = self.ir.annotation(span, Type::Union(arms));
        let many = self.ir.annotation(span, Type::Collection(one));
        self.ir.annotation(span, Type::Union([one, many].into()))
    }

    fn library(&mut self, span: Span, name: &str, given: &[NodeId]) -> NodeId {
        self.ir.annotation(span, Type::Library(word(&format!("@prisma/client.{name}")), given.into()))
    }

    fn field(&mut self, span: Span, name: &str, annotation: NodeId) -> Field {
        Field {
            key: self.ir.text(span, name),
            name: word(name),
            value: None,
            annotation: Some(annotation),
            place: Place::Instance,
        }
    }

    /// A type with a field for each of the names in each row, which takes any of the row's types.
    fn options(&mut self, span: Span, rows: &[(&str, Vec<String>)]) -> NodeId {
        let mut fields = Vec::new();
        for (names, types) in rows {
            let annotation =
                if types.is_empty() { self.ir.annotation(span, Type::Other) } else { self.some_of(span, types) };
            fields.extend(names.split(' ').map(|name| self.field(span, name, annotation)));
        }
        self.ir.structural(span, "", Vec::new(), fields)
    }

    fn enumeration(&mut self, node: Syntax<'t>) {
        let Some((name, body)) = node.child("identifier").zip(node.child("enum_block")) else { return };
        let mut entries = Vec::new();
        for (member, own) in
            body.children().filter(|it| it.kind() == "enumeral").filter_map(|it| Some((it, it.first()?)))
        {
            let [key, value] = [(); 2].map(|()| self.ir.text(own.span(), own.text()));
            attribute(member, "map").into_iter().for_each(|it| self.ir.store_as(value, &unquote(it)));
            entries.push(Entry::Pair { key, value });
        }
        let members = self.ir.object(node.span(), Shape::Record, entries);
        self.ir.adjust(members, |it| (it.defines, it.mutability) = (true, Mutability::Frozen));
        self.define(name, node, members);
        self.export(name.text(), name.span(), members);
        self.enums.push(name.text());
        self.export_validator(name);
        // A model in another file cannot tell it from a relation, and asks for these.
        let nothing = self.ir.annotation(name.span(), Type::Union([].into()));
        for suffix in ["WhereInput", "$Filters", "$Writes", "FindManyArgs"] {
            self.export_type(&format!("{}{suffix}", name.text()), nothing);
        }
    }

    fn default(&mut self, written: Syntax, of: &str) -> NodeId {
        let span = written.span();
        match written.kind() {
            "string" => self.ir.text(span, &unquote(written)),
            "identifier" if self.enums.contains(&of) => {
                let (target, key) = (self.ir.name(span, of), self.ir.text(span, written.text()));
                self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None })
            }
            "identifier" => self.ir.text(span, written.text()),
            "array" => {
                let items = written.children().map(|it| Entry::Item(self.default(it, of))).collect();
                self.ir.tuple(span, items)
            }
            "call_expression" => self.ir.unknown(span, Reason::ExternalCode, &[]),
            _ => self.ir.add(span, Kind::Scalar(None)),
        }
    }

    /// Gives the field that the client has for it.
    fn model(&mut self, node: Syntax) -> Option<Field> {
        let (name, body) = node.child("identifier").zip(node.child("statement_block"))?;
        let (mut fields, mut columns, mut relations) = (Vec::new(), Vec::new(), Vec::new());
        for column in body.children().filter(|it| it.kind() == "column_declaration") {
            let (own, written) = column.child("identifier").zip(column.child("column_type"))?;
            let (of, span) = (written.first()?.text(), written.span());
            let mut annotation = match of {
                "Json" => self.ir.annotation(span, Type::Any),
                _ if SCALARS.contains(&of) || of.contains('(') => self.ir.annotation(span, Type::Other),
                _ => {
                    relations.extend((!self.enums.contains(&of)).then_some((own.text(), of)));
                    self.named(span, of)
                }
            };
            if written.has("array") {
                annotation = self.ir.annotation(span, Type::Collection(annotation));
            }
            columns.extend(attribute(column, "map").map(|it| (word(own.text()), word(&unquote(it)))));
            let value = attribute(column, "default").map(|it| self.default(it, of));
            fields.push(Field { value, ..self.field(own.span(), own.text(), annotation) });
        }
        let class = self.ir.structural(node.span(), name.text(), Vec::new(), fields);
        self.steps.push(class);
        self.define(name, node, class);
        self.export_type(name.text(), class);
        self.export_validator(name);
        let table = attribute(body, "map").map_or(name.text().to_owned(), unquote);
        self.ir.table(Table { class, name: Some(word(&table)), columns });
        let arguments = self.inputs(name, &relations);
        let row = self.named(name.span(), name.text());
        let delegate = self.library(name.span(), "Delegate", &[row, arguments]);
        let (first, rest) = name.text().split_at(name.text().ceil_char_boundary(1));
        let field = self.field(name.span(), &(first.to_lower_camel_case() + rest), delegate);
        Some(field).filter(|_| node.kind() != "type_declaration")
    }

    /// Declares the types of what a model's methods take, and gives that of their argument.
    fn inputs(&mut self, model: Syntax, relations: &[(&str, &str)]) -> NodeId {
        let (name, span) = (model.text(), model.span());
        let own = |suffixes: &[&str]| Vec::from_iter(suffixes.iter().map(|it| format!("{name}{it}")));
        let related = |suffixes: &[&str]| {
            Vec::from_iter(
                relations.iter().map(|(field, of)| (*field, suffixes.iter().map(|it| format!("{of}{it}")).collect())),
            )
        };
        let (filter, data, arguments) = (own(&["WhereInput"]), own(&["CreateInput"]), own(&["FindManyArgs"]));
        let conditions = [vec![("AND OR NOT", filter.clone())], related(&["WhereInput", "$Filters"])].concat();
        let nested = [
            ("create update", own(&["CreateInput", "FindManyArgs"])),
            ("createMany connectOrCreate updateMany upsert", arguments),
            ("connect disconnect delete deleteMany set", filter.clone()),
        ];
        let taken = [
            ("where cursor having", filter.clone()),
            ("data create update", data),
            ("select include", own(&["Include"])),
            ("orderBy by distinct omit _count _min _max", Vec::new()),
        ];
        let writes =
            "CreateInput UncheckedCreateInput UpdateInput UncheckedUpdateInput CreateManyInput UpdateManyMutationInput";
        let types = [
            ("WhereInput WhereUniqueInput ScalarWhereInput", Some("Filter"), conditions),
            ("$Filters", None, vec![("is isNot some every none", filter)]),
            (writes, Some("Data"), related(&["$Writes"])),
            ("$Writes", None, nested.into()),
            ("Include Select", None, [related(&["FindManyArgs"]), vec![("_count", own(&["FindManyArgs"]))]].concat()),
            (
                "FindManyArgs FindFirstArgs FindUniqueArgs CreateArgs UpdateArgs UpsertArgs CountArgs",
                None,
                taken.into(),
            ),
        ];
        for (suffixes, purpose, rows) in types {
            let (options, row) = (self.options(span, &rows), self.named(span, name));
            let arms = purpose.map(|it| self.library(span, it, &[row])).into_iter().chain([options]).collect();
            let written = self.ir.annotation(span, Type::Union(arms));
            suffixes.split(' ').for_each(|suffix| self.export_type(&format!("{name}{suffix}"), written));
        }
        // These are keyed by its fields, and hold none of their values.
        let order = self.ir.annotation(span, Type::Other);
        for suffix in ["OrderByWithRelationInput", "OrderByWithAggregationInput"] {
            self.export_type(&format!("{name}{suffix}"), order);
        }
        let row = self.named(span, name);
        self.export_type(&format!("{name}GetPayload"), row);
        self.named(span, &format!("{name}FindManyArgs"))
    }

    fn client(&mut self, delegates: Vec<Field>) {
        let span = Span::default();
        let own = self.ir.structural(span, DELEGATES, Vec::new(), delegates);
        self.export_type(DELEGATES, own);
        let interfaces = vec![self.named(span, DELEGATES), self.library(span, "Client", &[])];
        let (name, constructor, bases) =
            (word("PrismaClient"), word("constructor"), vec![self.ir.unknown(span, Reason::ExternalCode, &[])]);
        let bases = bases.into_iter().map(|it| self.ir.typed(it, Type::Other)).collect();
        let class =
            Class { name, bases, interfaces, fields: Vec::new(), form: Form::Plain, constructor, intercepts: true };
        let class = self.ir.add(span, Kind::Class(Box::new(class)));
        self.export("PrismaClient", span, class);
        let client = self.ir.annotation(span, Type::Named(class));
        self.export_type("TransactionClient", client);
        for namespace in ["Prisma", "$Enums"] {
            let module = self.ir.add(span, Kind::ThisModule);
            self.export(namespace, span, module);
        }
        // The client also has the runtime's own names, such as `Prisma.sql`.
        [SCHEMA, "prisma/runtime"].into_iter().for_each(|it| self.ir.export_all_of(word(it)));
    }
}
