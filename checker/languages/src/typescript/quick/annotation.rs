//! Types.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    /// The `: T` after a name or a list of parameters, if there is one.
    pub(super) fn annotated(&mut self, role: &'static str, written: Option<&TSTypeAnnotation>) {
        written
            .into_iter()
            .for_each(|it| self.field(role).around_type("type_annotation", it.span, &it.type_annotation));
    }

    fn around_type(&mut self, kind: &'static str, span: Span, inner: &TSType) {
        self.node(kind, span, |this| this.annotation(inner));
    }

    pub(super) fn annotation(&mut self, written: &TSType) {
        let span = written.span();
        match written {
            TSType::TSAnyKeyword(_)
            | TSType::TSBooleanKeyword(_)
            | TSType::TSNeverKeyword(_)
            | TSType::TSNumberKeyword(_)
            | TSType::TSObjectKeyword(_)
            | TSType::TSStringKeyword(_)
            | TSType::TSSymbolKeyword(_)
            | TSType::TSUnknownKeyword(_)
            | TSType::TSVoidKeyword(_) => self.leaf("predefined_type", span),
            TSType::TSBigIntKeyword(_) | TSType::TSIntrinsicKeyword(_) => self.leaf("type_identifier", span),
            TSType::TSNullKeyword(_) => self.node("literal_type", span, |this| this.leaf("null", span)),
            TSType::TSUndefinedKeyword(_) => self.node("literal_type", span, |this| this.leaf("undefined", span)),
            TSType::TSThisType(_) => self.leaf("this_type", span),
            TSType::TSLiteralType(it) => self.literal_type(it),
            TSType::TSTemplateLiteralType(it) => self.node("template_literal_type", span, |this| {
                this.template_parts("template_type", &it.quasis, |this, position| this.annotation(&it.types[position]));
            }),
            TSType::TSTypeReference(it) => self.named_type(span, &it.type_name, it.type_arguments.as_deref()),
            TSType::TSImportType(it) => self.imported_type(it),
            TSType::TSUnionType(it) => self.arms("union_type", span.start, &it.types),
            TSType::TSIntersectionType(it) => self.arms("intersection_type", span.start, &it.types),
            TSType::TSParenthesizedType(it) => self.around_type("parenthesized_type", span, &it.type_annotation),
            TSType::TSArrayType(it) => self.around_type("array_type", span, &it.element_type),
            TSType::TSTupleType(it) => {
                self.node("tuple_type", span, |this| it.element_types.iter().for_each(|it| this.tuple_element(it)));
            }
            TSType::TSTypeLiteral(it) => self.members("object_type", span, &it.members),
            TSType::TSMappedType(it) => self.node("object_type", span, |this| this.mapped(it)),
            TSType::TSIndexedAccessType(it) => self.node("lookup_type", span, |this| {
                this.annotation(&it.object_type);
                this.annotation(&it.index_type);
            }),
            TSType::TSTypeOperatorType(it) => match it.operator {
                TSTypeOperatorOperator::Keyof => self.around_type("index_type_query", span, &it.type_annotation),
                TSTypeOperatorOperator::Readonly => self.around_type("readonly_type", span, &it.type_annotation),
                TSTypeOperatorOperator::Unique => self.leaf("predefined_type", span),
            },
            TSType::TSTypeQuery(it) => self.node("type_query", span, |this| this.queried(it)),
            TSType::TSConditionalType(it) => self.node("conditional_type", span, |this| {
                this.field("left").annotation(&it.check_type);
                this.field("right").annotation(&it.extends_type);
                this.field("consequence").annotation(&it.true_type);
                this.field("alternative").annotation(&it.false_type);
            }),
            TSType::TSInferType(it) => self.node("infer_type", span, |this| {
                this.leaf("type_identifier", it.type_parameter.name.span);
                it.type_parameter.constraint.iter().for_each(|bound| this.annotation(bound));
            }),
            TSType::TSFunctionType(it) => self.node("function_type", span, |this| {
                this.parameters(it.type_parameters.as_deref(), it.this_param.as_deref(), &it.params);
                this.field("return_type").annotation(&it.return_type.type_annotation);
            }),
            TSType::TSConstructorType(it) => self.node("constructor_type", span, |this| {
                this.parameters(it.type_parameters.as_deref(), None, &it.params);
                this.field("type").annotation(&it.return_type.type_annotation);
            }),
            TSType::TSTypePredicate(it) if it.asserts => self.node("asserts", span, |this| this.predicate(it)),
            TSType::TSTypePredicate(it) => self.predicate(it),
            TSType::TSNamedTupleMember(it) => self.node("required_parameter", span, |this| {
                this.field("name").leaf("identifier", it.label.span);
                this.field("type")
                    .node("type_annotation", it.element_type.span(), |this| this.tuple_element(&it.element_type));
            }),
            TSType::JSDocNullableType(_) | TSType::JSDocNonNullableType(_) | TSType::JSDocUnknownType(_) => {
                self.give_up()
            }
        }
    }

    fn literal_type(&mut self, literal: &TSLiteralType) {
        let span = literal.span;
        if let TSLiteral::TemplateLiteral(_) = literal.literal {
            return self.leaf("template_literal_type", span);
        }
        self.node("literal_type", span, |this| match &literal.literal {
            TSLiteral::StringLiteral(_) => this.leaf("string", span),
            TSLiteral::BooleanLiteral(it) => this.boolean(it),
            TSLiteral::UnaryExpression(it) => this.unary(it),
            _ => this.leaf("number", span),
        });
    }

    /// `A | B | C` nests to the left, and in `| A | B` the first bar makes a level too.
    fn arms(&mut self, kind: &'static str, start: u32, arms: &[TSType]) {
        match arms {
            [only] if only.span().start == start => self.annotation(only),
            [earlier @ .., last] => self.node(kind, Span::new(start, last.span().end), |this| {
                this.arms(kind, start, earlier);
                this.annotation(last);
            }),
            [] => {}
        }
    }

    /// `Row`, `db.Row` or `Row<T>`.
    pub(super) fn named_type(&mut self, span: Span, name: &TSTypeName, given: Option<&TSTypeParameterInstantiation>) {
        self.applied(span, given, |this| match name {
            TSTypeName::IdentifierReference(it) => this.leaf("type_identifier", it.span),
            TSTypeName::QualifiedName(it) => this.node("nested_type_identifier", it.span, |this| {
                this.field("module").path("nested_identifier", &it.left);
                this.field("name").leaf("type_identifier", it.right.span);
            }),
            TSTypeName::ThisExpression(_) => this.give_up(),
        });
    }

    /// What `name` writes, with the types that it is given, if any.
    fn applied(&mut self, span: Span, given: Option<&TSTypeParameterInstantiation>, name: impl FnOnce(&mut Self)) {
        if given.is_none() {
            return name(self);
        }
        self.node("generic_type", span, |this| {
            name(this.field("name"));
            this.type_arguments(given);
        });
    }

    /// A name, which is of this `kind` if it has dots.
    fn path(&mut self, kind: &'static str, name: &TSTypeName) {
        match name {
            TSTypeName::IdentifierReference(it) => self.leaf("identifier", it.span),
            TSTypeName::ThisExpression(it) => self.leaf("this", it.span),
            TSTypeName::QualifiedName(it) => self.qualified(kind, it),
        }
    }

    pub(super) fn qualified(&mut self, kind: &'static str, name: &TSQualifiedName) {
        self.node(kind, name.span, |this| {
            this.field("object").path("member_expression", &name.left);
            this.field("property").leaf("property_identifier", name.right.span);
        });
    }

    /// The lowering reads `import("m").T` from its text.
    fn imported_type(&mut self, import: &TSImportType) {
        let Some(name) = &import.qualifier else { return self.leaf("call_expression", import.span) };
        self.applied(import.span, import.type_arguments.as_deref(), |this| {
            this.node("member_expression", Span::new(import.span.start, name.span().end), |this| {
                this.field("property").leaf("property_identifier", name.span());
            });
        });
    }

    /// What follows `typeof`.
    fn queried(&mut self, query: &TSTypeQuery) {
        let Some(name) = query.expr_name.as_ts_type_name() else {
            return self.leaf("call_expression", query.expr_name.span());
        };
        let Some(given) = query.type_arguments.as_deref() else { return self.path("member_expression", name) };
        self.node("instantiation_expression", name.span().merge(given.span), |this| {
            this.field("function").path("member_expression", name);
            this.type_arguments(Some(given));
        });
    }

    /// `a is T`, or the `a` of `asserts a`.
    fn predicate(&mut self, predicate: &TSTypePredicate) {
        let (kind, name) = match &predicate.parameter_name {
            TSTypePredicateName::Identifier(it) => ("identifier", it.span),
            TSTypePredicateName::This(it) => ("this", it.span),
        };
        let Some(written) = &predicate.type_annotation else { return self.leaf(kind, name) };
        self.node("type_predicate", Span::new(name.start, predicate.span.end), |this| {
            this.field("name").leaf(kind, name);
            this.field("type").annotation(&written.type_annotation);
        });
    }

    fn tuple_element(&mut self, element: &TSTupleElement) {
        match element {
            TSTupleElement::TSOptionalType(it) => self.around_type("optional_type", it.span, &it.type_annotation),
            TSTupleElement::TSRestType(it) => match &it.type_annotation {
                named @ TSType::TSNamedTupleMember(_) => self.annotation(named),
                inner => self.around_type("rest_type", it.span, inner),
            },
            _ => self.annotation(element.to_ts_type()),
        }
    }

    /// The inside of `{ [K in Keys]?: V }`.
    fn mapped(&mut self, mapped: &TSMappedType) {
        let Some(value) = &mapped.type_annotation else { return self.give_up() };
        let clause = mapped.key.span.merge(mapped.name_type.as_ref().unwrap_or(&mapped.constraint).span());
        let kind = match mapped.optional {
            None => "type_annotation",
            Some(TSMappedTypeModifierOperator::True) => "opting_type_annotation",
            Some(TSMappedTypeModifierOperator::Plus) => "adding_type_annotation",
            Some(TSMappedTypeModifierOperator::Minus) => "omitting_type_annotation",
        };
        self.node("index_signature", mapped.span, |this| {
            this.node("mapped_type_clause", clause, |this| {
                this.field("name").leaf("type_identifier", mapped.key.span);
                this.field("type").annotation(&mapped.constraint);
                mapped.name_type.iter().for_each(|it| this.field("alias").annotation(it));
            });
            this.field("type").around_type(kind, value.span(), value);
        });
    }

    pub(super) fn interface(&mut self, interface: &TSInterfaceDeclaration, span: Span) {
        self.node("interface_declaration", span, |this| {
            this.field("name").leaf("type_identifier", interface.id.span);
            this.type_parameters(interface.type_parameters.as_deref());
            this.node("extends_type_clause", Span::new(interface.id.span.end, interface.body.span.start), |this| {
                for base in &interface.extends {
                    this.field("type").named_type(base.span, &base.type_name, base.type_arguments.as_deref());
                }
            });
            this.field("body").members("interface_body", interface.body.span, &interface.body.body);
        });
    }

    fn members(&mut self, kind: &'static str, span: Span, members: &[TSSignature]) {
        self.node(kind, span, |this| members.iter().for_each(|member| this.signature(member)));
    }

    fn signature(&mut self, member: &TSSignature) {
        let span = self.without_separator(member.span());
        match member {
            TSSignature::TSPropertySignature(it) => self.node("property_signature", span, |this| {
                this.field("name").key(&it.key, it.computed);
                this.annotated("type", it.type_annotation.as_deref());
            }),
            TSSignature::TSMethodSignature(it) => self.node("method_signature", span, |this| {
                this.flag(it.kind == TSMethodSignatureKind::Get, "get", span);
                this.flag(it.kind == TSMethodSignatureKind::Set, "set", span);
                this.field("name").key(&it.key, it.computed);
                this.parameters(it.type_parameters.as_deref(), it.this_param.as_deref(), &it.params);
                this.annotated("return_type", it.return_type.as_deref());
            }),
            TSSignature::TSCallSignatureDeclaration(it) => self.node("call_signature", span, |this| {
                this.parameters(it.type_parameters.as_deref(), it.this_param.as_deref(), &it.params);
                this.annotated("return_type", it.return_type.as_deref());
            }),
            TSSignature::TSConstructSignatureDeclaration(it) => self.node("construct_signature", span, |this| {
                this.parameters(it.type_parameters.as_deref(), None, &it.params);
                this.annotated("type", it.return_type.as_deref());
            }),
            TSSignature::TSIndexSignature(it) => self.index_signature(it, span),
        }
    }

    pub(super) fn index_signature(&mut self, signature: &TSIndexSignature, span: Span) {
        let key = &signature.parameter;
        self.node("index_signature", span, |this| {
            this.field("name").leaf("identifier", Span::sized(key.span.start, key.name.len() as u32));
            this.field("index_type").annotation(&key.type_annotation.type_annotation);
            this.annotated("type", Some(&signature.type_annotation));
        });
    }

    pub(super) fn type_arguments(&mut self, given: Option<&TSTypeParameterInstantiation>) {
        let Some(given) = given else { return };
        self.field("type_arguments")
            .node("type_arguments", given.span, |this| given.params.iter().for_each(|it| this.annotation(it)));
    }

    pub(super) fn type_parameters(&mut self, declared: Option<&TSTypeParameterDeclaration>) {
        let Some(declared) = declared else { return };
        self.field("type_parameters").node("type_parameters", declared.span, |this| {
            for parameter in &declared.params {
                this.node("type_parameter", parameter.span, |this| {
                    this.field("name").leaf("type_identifier", parameter.name.span);
                    parameter
                        .constraint
                        .iter()
                        .for_each(|it| this.field("constraint").around_type("constraint", it.span(), it));
                    parameter
                        .default
                        .iter()
                        .for_each(|it| this.field("value").around_type("default_type", it.span(), it));
                });
            }
        });
    }
}
