//! What JavaScript's globals, Node, React and zod mean.

use vocable_ir::Library;
use vocable_ir::Meaning::{self, *};
use vocable_ir::{Access, Callback, Mutability, Operation, Part, Shape, Test};

pub(super) fn function(name: &str) -> Option<Meaning> {
    Some(match name.trim_start_matches("node:") {
        "String" => Text(Operation::Show),
        "Object.freeze" => Freeze,
        "Object.seal" | "structuredClone" | "Promise.resolve" | "Promise.all" | "react.memo" | "react.forwardRef"
        | "react.useCallback" => Same(0),
        "Promise.race" | "Promise.any" => Element,
        "react.useMemo" => Invoke(1),
        "react.useRef" => Cell,
        "Array.from" => Collect(Mutability::Mutable),
        "Set" => Distinct,
        "Map" => Mapping(Shape::Table),
        "Object.fromEntries" => Mapping(Shape::Record),
        "Object.assign" => Merge(Access::Property),
        "Object.keys" | "Object.getOwnPropertyNames" | "Reflect.ownKeys" => List(Part::Keys),
        "Object.values" => List(Part::Values),
        "Object.entries" => Entries,
        "Object.hasOwn" | "Reflect.has" | "Object.prototype.hasOwnProperty.call" => Holds(Test::HasKey),
        "Reflect.get" => Get(Access::Property),
        "Reflect.set" => Set(Access::Property),
        "Object.defineProperty" | "Reflect.defineProperty" => Describe,
        "require" => Import,
        "process.exit" => Exit,
        "Array.isArray" | "Boolean" | "Number" | "BigInt" | "parseInt" | "parseFloat" | "isNaN" | "Symbol"
        | "Object.is" | "Object.isFrozen" => Inspect,
        _ if ["console.", "Math.", "Number."].iter().any(|object| name.starts_with(object)) => Inspect,
        "JSON.stringify" | "encodeURIComponent" => Render,
        "URL"
        | "URLSearchParams"
        | "FormData"
        | "qs.parse"
        | "querystring.parse"
        | "util.parseArgs"
        | "JSON.parse"
        | "fetch"
        | "prompt"
        | "localStorage.getItem"
        | "sessionStorage.getItem" => Input,
        _ => return None,
    })
}

pub(super) fn method(name: &str) -> Option<Meaning> {
    Some(match name {
        // Unlike `String`, it does not spell an absent value.
        "toString" => Text(Operation::Trim { start: false, end: false }),
        "toLowerCase" | "toLocaleLowerCase" => Text(Operation::Lower),
        "toUpperCase" | "toLocaleUpperCase" => Text(Operation::Upper),
        "trim" => Text(Operation::Trim { start: true, end: true }),
        "trimStart" => Text(Operation::Trim { start: true, end: false }),
        "trimEnd" => Text(Operation::Trim { start: false, end: true }),
        "replace" => Text(Operation::Replace { all: false }),
        "replaceAll" => Text(Operation::Replace { all: true }),
        "slice" => Text(Operation::Slice),
        "split" => Split,
        "join" => Join(1),
        "concat" => Concat,
        "get" | "at" => Get(Access::Item),
        "set" | "append" => Set(Access::Item),
        "push" | "add" => Add(1),
        "unshift" | "fill" => Insert(1),
        "splice" => Insert(3),
        "pop" | "shift" => Take,
        "sort" | "reverse" | "delete" | "clear" | "copyWithin" => Disturb,
        "toSorted" | "toReversed" => Select,
        "keys" => List(Part::Keys),
        "values" => List(Part::Values),
        "entries" => Entries,
        "map" => Each(Callback::Results),
        "flatMap" => Each(Callback::FlatResults),
        "filter" => Each(Callback::SomeElements),
        "find" | "findLast" => Each(Callback::OneElement),
        "forEach" | "some" | "every" | "findIndex" | "findLastIndex" => Each(Callback::NoText),
        "parse" | "parseAsync" => Validate { wraps: false },
        "safeParse" | "safeParseAsync" => Validate { wraps: true },
        "then" => Then,
        "call" => Invoke(1),
        "bind" => Bind,
        "includes" | "has" => Holds(Test::Within),
        "hasOwnProperty" => Holds(Test::HasKey),
        "indexOf" | "lastIndexOf" | "startsWith" | "endsWith" | "test" | "localeCompare" => Inspect,
        "exec" | "match" | "json" | "text" | "formData" => Input,
        _ => return None,
    })
}

pub(super) fn object(name: &str) -> Library {
    const INPUTS: [&str; 6] =
        ["process.env", "process.argv", "import.meta.env", "window.location", "location", "document"];
    let is_under = |root: &&str| name.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    match name {
        _ if INPUTS.iter().any(is_under) => Library::Input,
        "Object" | "Error" | "TypeError" | "RangeError" => Library::PlainBase,
        _ => Library::Other,
    }
}

/// Whether this is where a web framework puts what the client sent.
pub(super) fn is_request_data(object: &str, property: &str) -> bool {
    property == "searchParams"
        || matches!(object, "req" | "request" | "ctx.request") && matches!(property, "body" | "query" | "params")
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

/// What a generic type does with its arguments.
pub(super) enum Generic {
    /// Means its first argument, as far as fields and values go.
    Wrapper,
    Collection,
    Table,
    Filter(bool),
    Omit,
    /// What a validator allows.
    Inferred,
}

pub(super) fn generic(name: &str) -> Option<Generic> {
    Some(match name {
        "Promise"
        | "PromiseLike"
        | "Awaited"
        | "Readonly"
        | "Partial"
        | "Required"
        | "NonNullable"
        | "Pick"
        | "react.PropsWithChildren"
        | "React.PropsWithChildren" => Generic::Wrapper,
        _ if matches!(in_zod(name), Some("infer" | "input" | "output" | "TypeOf")) => Generic::Inferred,
        "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" => Generic::Collection,
        "Record" | "Map" | "ReadonlyMap" => Generic::Table,
        "Omit" => Generic::Omit,
        "Extract" => Generic::Filter(true),
        "Exclude" => Generic::Filter(false),
        _ => return None,
    })
}

/// Which type argument of this type or function gives a component's props.
pub(super) fn props_position(name: &str) -> Option<usize> {
    match name.to_lowercase().strip_prefix("react.")? {
        "fc" | "vfc" | "functioncomponent" | "memo" | "component" | "purecomponent" => Some(0),
        "forwardref" => Some(1),
        _ => None,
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
    /// May also give its argument.
    Default,
    Pattern,
    /// The listed values of the schema before it (`true`), or the others.
    Filter(bool),
}

pub(super) fn in_zod(name: &str) -> Option<&str> {
    let (module, rest) = name.split_once('.')?;
    (module == "zod" || module.starts_with("zod/")).then(|| rest.trim_start_matches("z."))
}

/// Whatever is not here, such as `string` or `transform`, may give any value.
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
        "optional" | "nullable" | "nullish" | "describe" | "meta" | "readonly" | "brand" | "refine" | "superRefine"
        | "strict" | "strip" | "passthrough" | "partial" | "required" | "pick" | "min" | "max" | "nonempty"
        | "openapi" => Schema::Same,
        "default" | "prefault" | "catch" => Schema::Default,
        "regex" => Schema::Pattern,
        "extract" => Schema::Filter(true),
        "exclude" => Schema::Filter(false),
        _ => return None,
    })
}
