//! Drizzle's tables and enums. Each is read as a type, and its value is a validator of that type.

use heck::ToSnakeCase;

use super::string::unquote;
use super::{Lowering, bare};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

const DEFAULTS: [&str; 5] = ["default", "$default", "$defaultFn", "$onUpdate", "$onUpdateFn"];

fn arguments(call: Syntax) -> Vec<Syntax> {
    call.field("arguments").into_iter().flat_map(Syntax::children).collect()
}

/// The value of an object literal's key.
pub(super) fn option<'t>(options: Syntax<'t>, key: &str) -> Option<Syntax<'t>> {
    let mut pairs = bare(options).children().filter(|_| bare(options).kind() == "object");
    pairs.find(|it| it.field_text("key").trim_matches(['"', '\'']) == key)?.field("value")
}

/// Whether an upsert gives a column what it was to insert there: ``status: sql`excluded.status` ``.
fn is_excluded(call: Syntax) -> bool {
    let key = call.source()[..call.span().range().start].trim_end().strip_suffix(':');
    let key = key.and_then(|it| it.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next());
    let column = call
        .field_text("arguments")
        .trim_matches('`')
        .split_once('.')
        .filter(|it| it.0.eq_ignore_ascii_case("excluded"));
    key.zip(column).is_some_and(|(key, (_, column))| key.to_snake_case() == column.trim_matches('"').to_snake_case())
}

impl Lowering {
    /// A call that defines a table or an enum, or that a query's syntax gives a meaning.
    pub(super) fn drizzle(&mut self, call: Syntax) -> Option<NodeId> {
        let (function, given) = (call.field("function")?, arguments(call));
        let own = function.field("property").unwrap_or(function).text();
        let is_schema = || self.imported.values().any(|it| it.0.starts_with("drizzle-orm"));
        match (own, &given[..]) {
            ("pgEnum" | "enum", [name, values]) if name.kind() == "string" && is_schema() => {
                Some(self.column_enum(call, *values))
            }
            (_, [name, columns, rest @ ..])
                if (own.ends_with("Table") || own == "table") && name.kind() == "string" && is_schema() =>
            {
                let columns = bare(columns.field("body").unwrap_or(*columns));
                (columns.kind() == "object").then(|| self.table(call, &unquote(*name), columns, rest))
            }
            ("relations", [table, listed]) if is_schema() => {
                self.relations(*table, bare(listed.field("body")?));
                None
            }
            ("sql", _) if is_excluded(call) => Some(self.ir.no_text(call.span(), &[])),
            // A callback is handed the operators: `where: (order, { eq }) => eq(order.status, "paid")`.
            ("eq" | "ne" | "inArray" | "notInArray", [column, value])
                if column.kind() == "member_expression" && value.kind() != "spread_element" =>
            {
                let call = self.call(call);
                let Kind::Call(made) = self.ir.kind(call) else { return Some(call) };
                let [column, value] = [0, 1].map(|it| made.arguments[it].value);
                let test = self.ir.test(
                    self.ir.span(call),
                    if own.ends_with("Array") { Test::Within } else { Test::Equals },
                    column,
                    Some(value),
                );
                Some(self.ir.block(self.ir.span(call), vec![test, call]))
            }
            // Its rows have the fields that it is given.
            ("select" | "selectDistinct", [fields])
                if fields.kind() == "object"
                    && call.source()[call.span().range().end..].trim_start().starts_with(".from(") =>
            {
                let call = self.call(call);
                let Kind::Call(made) = self.ir.kind(call) else { return Some(call) };
                let fields = made.arguments[0].value;
                self.ir.adjust(fields, |it| it.defines = true);
                let row = self.ir.annotation(self.ir.span(fields), Type::OfValue(fields));
                Some(self.ir.typed(call, Type::Library(word("drizzle-orm.Selection"), [row].into())))
            }
            _ => None,
        }
    }

    /// The type of a table's rows, or of an enum's values.
    fn allowed_by(&mut self, span: Span, value: NodeId) -> NodeId {
        let validator = self.ir.annotation(span, Type::OfValue(value));
        self.ir.annotation(span, Type::Named(validator))
    }

    /// `{ buyer: one(users), items: many(items) }` gives each of a table's rows those fields.
    fn relations(&mut self, table: Syntax, listed: Syntax) {
        let mut row = |table: Syntax| {
            let value = self.expression(table);
            self.allowed_by(table.span(), value)
        };
        let holder = row(table);
        let pairs = listed.children().filter_map(|it| it.field("key").zip(it.field("value")));
        let related: Vec<_> =
            pairs.filter_map(|(key, call)| Some((key, call, row(*arguments(call).first()?)))).collect();
        for (key, call, mut annotation) in related {
            if call.field_text("function").ends_with("many") {
                annotation = self.ir.annotation(call.span(), Type::Collection(annotation));
            }
            self.ir.backlink(Backlink { name: word(key.text()), holder, annotation });
        }
    }

    /// A validator that also has these entries, and whatever else the library gives it.
    fn described(&mut self, span: Span, allowed: NodeId, handed: &[NodeId], entries: Vec<Entry>) -> NodeId {
        let rest = self.ir.opaque(span, Opacity::Escape(Reason::ExternalCode), handed);
        let validator = self.defining(span, [vec![Entry::Spread(rest)], entries].concat());
        self.ir.adjust(validator, |it| it.validates = Some(allowed));
        validator
    }

    fn column_enum(&mut self, call: Syntax, values: Syntax) -> NodeId {
        let (span, mut handed) = (call.span(), Vec::new());
        let allowed = self.among(values, &mut handed);
        let (key, value) = (self.ir.text(span, "enumValues"), self.ir.tuple(span, vec![Entry::Many(allowed)]));
        self.described(span, allowed, &handed, vec![Entry::Pair { key, value }])
    }

    fn table(&mut self, call: Syntax, name: &str, columns: Syntax, rest: &[Syntax]) -> NodeId {
        let (mut fields, mut renamed, mut handed) = (Vec::new(), Vec::new(), Vec::new());
        for member in columns.children() {
            match member.field("key").zip(member.field("value")) {
                Some((key, chain)) => {
                    let (field, column) = self.column(key, chain, &mut handed);
                    renamed.extend(column.map(|it| (field.name, word(&it))).filter(|it| it.0 != it.1));
                    fields.push(field);
                }
                None => handed.push(self.or_unknown(member, member.first().or(Some(member)))),
            }
        }
        handed.extend(rest.iter().map(|it| self.expression(*it)).collect::<Vec<_>>());
        let class = self.ir.structural(columns.span(), "", Vec::new(), fields);
        self.ir.table(Table { class, name: Some(word(name)), columns: renamed });
        let table = self.described(call.span(), class, &handed, Vec::new());
        self.ir.typed(table, Type::Library(word("drizzle-orm.Table"), [class].into()))
    }

    /// The field that a chain such as `text("state").notNull().default("open")` declares, and its column's name.
    fn column(&mut self, key: Syntax, mut chain: Syntax, handed: &mut Vec<NodeId>) -> (Field, Option<String>) {
        let (span, mut defaults, mut annotation, mut is_list) = (chain.span(), Vec::new(), None, false);
        while let Some(method) = chain.field("function")
            && let Some(inner) = method.field("object").filter(|it| it.kind() == "call_expression")
        {
            match (method.field_text("property"), &arguments(chain)[..]) {
                (name, [value]) if DEFAULTS.contains(&name) => defaults.push(self.column_default(*value, handed)),
                ("$type", _) => {
                    annotation = chain.field("type_arguments").and_then(Syntax::first).map(|it| self.annotation(it))
                }
                ("array", _) => is_list |= annotation.is_none(),
                (_, given) => handed.extend(given.iter().map(|it| self.expression(*it)).collect::<Vec<_>>()),
            }
            chain = inner;
        }
        let (given, builder) = (arguments(chain), chain.field("function").unwrap_or(chain));
        let is_json = builder.text().contains("json")
            || given.iter().any(|it| option(*it, "mode").is_some_and(|it| it.text().contains("json")));
        let listed = given
            .iter()
            .find_map(|it| option(*it, "enum"))
            .or(given.last().copied().filter(|it| builder.text().ends_with("mysqlEnum") && it.kind() != "string"));
        let mut own = match listed {
            Some(listed) => self.among(listed, handed),
            None if is_json => self.ir.annotation(span, Type::Any),
            None if builder.kind() != "identifier" && builder.field_text("object").len() < 2
                || self.qualified(builder).is_some_and(|it| it.starts_with("drizzle-orm")) =>
            {
                self.ir.annotation(span, Type::Other)
            }
            // It may be an enum of the schema's own.
            None => {
                let value = self.expression(builder);
                handed.push(self.ir.no_text(span, &[value]));
                self.allowed_by(builder.span(), value)
            }
        };
        own = annotation.unwrap_or(own);
        let annotation = Some(if is_list { self.ir.annotation(span, Type::Collection(own)) } else { own });
        let value = defaults.first().map(|first| self.ir.either(self.ir.span(*first), &defaults));
        handed.extend(value.map(|it| self.ir.no_text(span, &[it])));
        let key = self.key(key);
        let field = Field {
            key,
            name: self.ir.kind(key).literal().unwrap_or_default(),
            value,
            annotation,
            place: Place::Instance,
        };
        (field, given.first().filter(|it| it.kind() == "string").map(|it| unquote(*it)))
    }

    /// A default may be given as SQL, in a tagged template or as a function's result: ``sql`'open'` ``.
    pub(super) fn column_default(&mut self, written: Syntax, handed: &mut Vec<NodeId>) -> NodeId {
        let sql = written.field("arguments").filter(|it| it.kind() == "template_string").or(written.field("body"));
        let quoted = sql.and_then(|it| it.text().get(1..)?.strip_prefix('\'')?.split_once('\'')).map(|it| it.0);
        match quoted.filter(|it| !it.contains("${")) {
            Some(text) => self.ir.text(written.span(), text),
            None => self.default_value(written, handed),
        }
    }
}
