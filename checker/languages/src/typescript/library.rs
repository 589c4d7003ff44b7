//! What no table can say of the libraries: HTML's attributes, a request's parts, and the syntax of zod's schemas.

/// Whether this is where a web framework puts what the client sent.
pub(super) fn is_request_data(object: &str, property: &str) -> bool {
    property == "searchParams"
        || matches!(object, "req" | "request" | "ctx.request") && matches!(property, "body" | "query" | "params")
}

/// Whether an option tells a query how to sort by some fields, as `orderBy: { status: "asc" }` does.
pub(super) fn is_ordering(key: &str, value: &str) -> bool {
    matches!(key, "orderBy" | "order" | "sort")
        && value
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .map(str::to_lowercase)
            .fold(None, |all, it| Some(all != Some(false) && (it == "asc" || it == "desc")))
            == Some(true)
}

/// Whether React keeps this attribute of a component for itself.
pub(super) fn is_reserved(attribute: &str) -> bool {
    attribute == "key"
}

/// Whether HTML itself defines this attribute of this element, so that it is nobody's field.
pub(super) fn is_html_attribute(element: &str, attribute: &str) -> bool {
    match attribute {
        "action" | "method" => element == "form",
        "type" => matches!(element, "input" | "button" | "script" | "link" | "source" | "ol" | "style" | "a"),
        "kind" => element == "track",
        "scope" => element == "th",
        "target" | "rel" => matches!(element, "a" | "form" | "link"),
        _ => matches!(attribute, "role" | "key" | "id" | "style" | "className" | "title" | "dir" | "lang"),
    }
}

/// What one of zod's functions or methods makes of its arguments and the schema that it is called on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Schema {
    /// The values of a list or an enum.
    Among,
    Literal,
    Absent,
    /// Any of a list of schemas, which is the last argument.
    Union,
    /// Either of the two.
    Or,
    /// Has these fields, and those of the schema before it.
    Fields,
    /// Has the fields of both.
    Both,
    Without,
    List,
    Table,
    /// Allows no more than the schema before it, apart from absence.
    Same,
    /// Likewise, and shows each value to its first argument, a function.
    Refine,
    /// May also give its argument.
    Default,
    /// Gives what its argument, a function, returns.
    Transform,
    /// Gives what its last argument, another schema, allows.
    Pipe,
    /// Gives what its argument, a function that returns a schema, declares that schema to give.
    Lazy,
    /// Allows values of any shape.
    Any,
    /// Allows the instances of its argument.
    Instance,
    Pattern,
    /// The listed values of the schema before it (`true`), or the others.
    Filter(bool),
}

pub(super) fn in_zod(name: &str) -> Option<&str> {
    let (module, rest) = name.split_once('.')?;
    (module == "zod" || module.starts_with("zod/")).then(|| rest.trim_start_matches("z."))
}

/// Whatever is not here, such as `string` or `email`, gives a value with no fields.
pub(super) fn schema(name: &str) -> Option<Schema> {
    Some(match name {
        "enum" | "nativeEnum" => Schema::Among,
        "literal" => Schema::Literal,
        "null" | "undefined" | "void" => Schema::Absent,
        "union" | "discriminatedUnion" => Schema::Union,
        "or" => Schema::Or,
        "object" | "strictObject" | "looseObject" | "extend" | "safeExtend" => Schema::Fields,
        "merge" | "and" | "intersection" => Schema::Both,
        "omit" => Schema::Without,
        "array" | "set" => Schema::List,
        "record" => Schema::Table,
        "optional" | "exactOptional" | "nullable" | "nullish" | "describe" | "meta" | "readonly" | "brand"
        | "strict" | "strip" | "passthrough" | "partial" | "required" | "pick" | "min" | "max" | "nonempty"
        | "openapi" => Schema::Same,
        "default" | "prefault" | "catch" => Schema::Default,
        "instanceof" => Schema::Instance,
        "regex" => Schema::Pattern,
        "refine" | "superRefine" => Schema::Refine,
        "transform" => Schema::Transform,
        "pipe" | "preprocess" => Schema::Pipe,
        "any" | "unknown" | "custom" | "tuple" | "map" | "catchall" | "unwrap" => Schema::Any,
        "lazy" => Schema::Lazy,
        "extract" => Schema::Filter(true),
        "exclude" => Schema::Filter(false),
        _ => return None,
    })
}
