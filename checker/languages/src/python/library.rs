//! What Python's builtins, its standard library and common packages mean.

use vocable_ir::Library;
use vocable_ir::Meaning::{self, *};
use vocable_ir::Mention;
use vocable_ir::{Access, Callback, Enum, Form, Mutability, Operation, Part, Role, Shape, Test};

pub(super) const READERS: &[(Mention, &[&str])] = &[
    (Mention::Dotted, &[]),
    (Mention::Quoted, &["getattr"]),
    (Mention::Quoted, &["__dict__"]),
    (Mention::Quoted, &["vars"]),
    (Mention::Keyword, &["match", "case"]),
];

pub(super) const ASSIGNERS: &[(Mention, &[&str])] = &[
    (Mention::Assigned, &[]),
    (Mention::Quoted, &["setattr"]),
    (Mention::Quoted, &["__setattr__"]),
    (Mention::Quoted, &["__dict__"]),
    (Mention::Quoted, &["vars"]),
    (Mention::Quoted, &["globals"]),
    (Mention::Quoted, &["locals"]),
    (Mention::Keyword, &["__dict__"]),
    (Mention::Keyword, &["vars"]),
    (Mention::Keyword, &["globals"]),
    (Mention::Keyword, &["locals"]),
    (Mention::Keyword, &["replace", "dataclasses"]),
    (Mention::Keyword, &["replace", "copy"]),
    (Mention::Keyword, &["_replace"]),
    (Mention::Keyword, &["evolve"]),
];

pub(super) const REPLACERS: &[(Mention, &[&str])] =
    &[(Mention::Keyword, &["_replace"]), (Mention::Keyword, &["replace", "copy"])];

/// Modules that a file elsewhere in the tree does not stand in for.
pub(super) const STANDARD_MODULES: &[&str] = &[
    "abc",
    "argparse",
    "asyncio",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "datetime",
    "enum",
    "functools",
    "http",
    "importlib",
    "io",
    "itertools",
    "json",
    "logging",
    "operator",
    "os",
    "pathlib",
    "queue",
    "random",
    "re",
    "string",
    "subprocess",
    "sys",
    "time",
    "types",
    "typing",
    "uuid",
    "warnings",
];

/// Whether the arguments of an `isinstance` ask only for the built-in sequences and sets.
pub(super) fn names_sequences(arguments: &str) -> bool {
    let classes = arguments.split_once(',').map_or("", |(_, classes)| classes);
    let mut names = classes.split(|it: char| " \t\r\n(),|".contains(it)).filter(|it| !it.is_empty()).peekable();
    names.peek().is_some() && names.all(|it| ["list", "tuple", "set", "frozenset"].contains(&it))
}

pub(super) fn function(name: &str) -> Option<Meaning> {
    Some(match name {
        "str" | "format" => Text(Operation::Show),
        "list" | "set" | "collections.deque" => Collect(Mutability::Mutable),
        "tuple" | "frozenset" => Collect(Mutability::Frozen),
        "asyncio.create_task"
        | "asyncio.ensure_future"
        | "sys.intern"
        | "asyncio.run"
        | "asyncio.wait_for"
        | "asyncio.shield"
        | "types.MappingProxyType"
        | "copy.deepcopy"
        | "vars" => Same(0),
        "typing.cast" | "typing_extensions.cast" => Same(1),
        "iter" | "sorted" | "reversed" | "random.sample" | "itertools.cycle" | "itertools.islice" => Select,
        "itertools.chain" => Chain,
        "dict" | "collections.OrderedDict" => Mapping(Shape::Mapping),
        "types.SimpleNamespace" | "argparse.Namespace" => Mapping(Shape::Record),
        "collections.defaultdict" => Defaulting,
        "dict.fromkeys" => FromKeys,
        "copy.copy" => Copy,
        "dataclasses.replace" | "copy.replace" | "attr.evolve" | "attrs.evolve" => Evolve,
        "next" | "random.choice" | "secrets.choice" => Element,
        "min" | "max" => Choose,
        "enumerate" => Enumerate,
        "zip" => Zip,
        "map" => Apply(Callback::Results),
        "filter" => Apply(Callback::SomeElements),
        "asyncio.to_thread" => Invoke(0),
        "functools.partial" => Partial,
        "threading.Thread" | "multiprocessing.Process" => Spawn,
        "asyncio.gather" => Tuple,
        "typing.get_args" | "typing_extensions.get_args" => Literals,
        "random.shuffle" => Disturb,
        "getattr" => Get(Access::Attribute),
        "operator.getitem" => Get(Access::Item),
        "setattr" | "object.__setattr__" => Set(Access::Attribute),
        "operator.setitem" => Set(Access::Item),
        "isinstance" => Is(Test::IsInstance),
        "type" => ClassOf,
        "globals" => ThisModule,
        "importlib.import_module" | "__import__" => Import,
        "dataclasses.field"
        | "attr.ib"
        | "attr.field"
        | "attrs.field"
        | "pydantic.Field"
        | "pydantic.v1.Field"
        | "pydantic.fields.Field"
        | "sqlmodel.Field"
        | "msgspec.field" => FieldDefault,
        "exit"
        | "quit"
        | "sys.exit"
        | "os._exit"
        | "os.abort"
        | "typing.assert_never"
        | "typing_extensions.assert_never" => Exit,
        "len"
        | "bool"
        | "int"
        | "float"
        | "print"
        | "any"
        | "all"
        | "object"
        | "abs"
        | "round"
        | "id"
        | "hash"
        | "ord"
        | "hasattr"
        | "callable"
        | "issubclass"
        | "json.dump"
        | "pprint.pprint"
        | "warnings.warn"
        | "logging.debug"
        | "logging.info"
        | "logging.warning"
        | "logging.error"
        | "logging.exception"
        | "typing.TypeVar"
        | "typing.NewType"
        | "functools.wraps"
        | "functools.update_wrapper" => Inspect,
        "repr"
        | "ascii"
        | "json.dumps"
        | "yaml.dump"
        | "yaml.safe_dump"
        | "pprint.pformat"
        | "range"
        | "dataclasses.asdict"
        | "dataclasses.fields"
        | "difflib.get_close_matches"
        | "click.Choice"
        | "collections.Counter" => Render,
        "input"
        | "open"
        | "os.getenv"
        | "json.load"
        | "json.loads"
        | "orjson.loads"
        | "yaml.load"
        | "yaml.safe_load"
        | "tomllib.load"
        | "tomllib.loads"
        | "pickle.load"
        | "pickle.loads"
        | "ast.literal_eval"
        | "csv.reader"
        | "csv.DictReader"
        | "urllib.parse.parse_qs"
        | "urllib.parse.parse_qsl" => Input,
        _ => return None,
    })
}

/// The names with a meaning here that `from module import *` brings.
pub(super) fn modelled_names(module: &str) -> &'static [&'static str] {
    match module {
        "dataclasses" => &["dataclass", "field", "replace"],
        "typing" => &["cast", "get_args", "overload", "NamedTuple", "Literal", "Optional", "Union"],
        "functools" => &["cache", "cached_property", "lru_cache", "partial", "wraps"],
        "collections" => &["defaultdict", "namedtuple"],
        "enum" => &["Enum", "StrEnum", "unique"],
        _ => &[],
    }
}

/// `keys` is what the receiver's keys are.
pub(super) fn method(name: &str, keys: Access) -> Option<Meaning> {
    Some(match name {
        "lower" | "casefold" => Text(Operation::Lower),
        "upper" => Text(Operation::Upper),
        "capitalize" => Text(Operation::Capitalize),
        "strip" => Text(Operation::Trim { start: true, end: true }),
        "lstrip" => Text(Operation::Trim { start: true, end: false }),
        "rstrip" => Text(Operation::Trim { start: false, end: true }),
        "replace" => Text(Operation::Replace { all: true }),
        "removeprefix" => Text(Operation::RemovePrefix),
        "removesuffix" => Text(Operation::RemoveSuffix),
        "format" => Text(Operation::FillByName),
        "split" => Split,
        "join" => Join(0),
        "get" | "__getitem__" => Get(Access::Item),
        "pop" | "popleft" => Take,
        "__setitem__" => Set(keys),
        "__setattr__" => Set(Access::Attribute),
        "setdefault" => SetDefault(keys),
        "append" | "add" => Add(1),
        "appendleft" => Insert(1),
        "insert" => Insert(2),
        "extend" => Extend,
        "update" => Merge(keys),
        "_replace" => Evolve,
        "sort" | "reverse" | "remove" | "discard" | "clear" | "difference_update" | "intersection_update" => Disturb,
        "copy" => Copy,
        "keys" => List(Part::Keys),
        "values" => List(Part::Values),
        "items" => Entries,
        "union" => Chain,
        "intersection" => Compare(true),
        "difference" => Compare(false),
        "submit" => Schedule(1),
        "run_in_executor" => Schedule(2),
        "__contains__" => Holds(Test::Within),
        "in_" | "not_in" | "notin_" => Is(Test::Within),
        "startswith" | "endswith" | "issubset" | "issuperset" | "isdisjoint" | "count" | "index" | "isdigit"
        | "isalnum" => Inspect,
        "log" | "debug" | "info" | "warning" | "error" | "exception" | "critical" => Render,
        "json" | "get_json" | "read" | "readline" | "readlines" | "read_text" | "parse_args" | "fetchone"
        | "fetchall" | "groupdict" => Input,
        "add_argument" | "add_option" | "addoption" | "add_subparsers" => Configure,
        _ => return None,
    })
}

/// Whether a method gives the opposite of the test that is its meaning.
pub(super) fn is_negated(method: &str) -> bool {
    matches!(method, "not_in" | "notin_")
}

/// Library functions whose keywords are their own options, whatever a slot is called.
pub(super) fn takes_options(name: &str) -> bool {
    const MODULES: [&str; 7] = ["argparse.", "optparse.", "warnings.", "subprocess.", "click.", "typer.", "signal."];
    MODULES.iter().any(|module| name.starts_with(module)) && name != "argparse.Namespace"
}

pub(super) fn object(name: &str) -> Library {
    const INPUTS: [&str; 4] = ["os.environ", "sys.argv", "sys.stdin", "flask.request"];
    let is_under = |root: &&str| name.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    match super::last_name(name) {
        _ if INPUTS.iter().any(is_under) => Library::Input,
        "object" | "ABC" | "Generic" | "Protocol" | "NamedTuple" | "TypedDict" => Library::PlainBase,
        last if last.ends_with("Error") || last.ends_with("Exception") => Library::PlainBase,
        last if enumeration(last, false).is_some() => Library::PlainBase,
        "BaseModel" | "BaseSettings" if name.starts_with("pydantic") => Library::ValidatingBase,
        _ if name.split('.').any(|part| part == "objects") && name.contains(".models.") => Library::Input,
        "BaseModel" | "BaseSettings" | "Model" | "SQLModel" | "DeclarativeBase" | "Struct" => Library::ModelBase,
        _ => Library::Other,
    }
}

/// Attributes of a web framework's `request` that hold what the client sent.
pub(super) fn is_request_data(attribute: &str) -> bool {
    matches!(attribute, "json" | "body" | "data" | "form" | "args" | "GET" | "POST" | "query_params")
}

/// Whether a context manager of this name lets every exception through.
pub(super) fn never_swallows(name: &str) -> bool {
    let name = super::last_name(name);
    name.ends_with("lock") && (name.len() == 4 || name.ends_with("_lock"))
        || matches!(
            name,
            "open"
                | "nullcontext"
                | "closing"
                | "TemporaryDirectory"
                | "NamedTemporaryFile"
                | "Lock"
                | "LOCK"
                | "_LOCK"
                | "atomic"
        )
}

pub(super) fn caches(decorator: &str) -> bool {
    matches!(super::last_name(decorator), "cache" | "lru_cache" | "cached_property")
}

/// Whether an operator or a builtin runs the method of this name.
pub(super) fn is_called_implicitly(method: &str) -> bool {
    method.starts_with("__") && method.ends_with("__") && method != "__init__"
}

/// The role that a decorator gives a function, for those that leave its arguments and result alone.
pub(super) fn transparent_decorator(name: &str) -> Option<Role> {
    Some(match name {
        "staticmethod" => Role::Static,
        "classmethod" => Role::OfClass,
        "property"
        | "functools.cached_property"
        | "abc.abstractproperty"
        | "enum.property"
        | "django.utils.functional.cached_property" => Role::Getter,
        _ if name.ends_with(".getter") => Role::Getter,
        _ if name.ends_with(".setter") || name.ends_with(".deleter") => Role::Setter,
        "functools.wraps"
        | "functools.cache"
        | "functools.lru_cache"
        | "functools.total_ordering"
        | "abc.abstractmethod"
        | "typing.override"
        | "typing.final"
        | "typing.runtime_checkable"
        | "typing_extensions.override"
        | "typing_extensions.final"
        | "enum.unique"
        | "enum.verify" => Role::Plain,
        _ => return None,
    })
}

pub(super) fn makes_record(decorator: &str) -> bool {
    matches!(
        decorator,
        "dataclasses.dataclass"
            | "pydantic.dataclasses.dataclass"
            | "attr.s"
            | "attr.define"
            | "attr.frozen"
            | "attr.dataclass"
            | "attrs.define"
            | "attrs.frozen"
    )
}

pub(super) fn enumeration(base: &str, mixes_in_str: bool) -> Option<Enum> {
    let shows_value = base.ends_with("StrEnum") || base == "TextChoices";
    let is_enum = base.ends_with("Enum") || matches!(base, "Flag" | "IntFlag" | "IntegerChoices" | "Choices");
    let textual = shows_value || mixes_in_str;
    (shows_value || is_enum).then_some(Enum {
        textual,
        is_tag: false,
        is_spelt: true,
        shows_value,
        show_hook: "__str__",
        format_hook: "__format__",
        missing_hook: "_missing_",
    })
}

pub(super) fn form_of_base(base: &str) -> Option<Form> {
    match base {
        "TypedDict" | "Protocol" => Some(Form::Structural),
        "NamedTuple" => Some(Form::Record { indexable: true }),
        _ => None,
    }
}

pub(super) fn intercepts(method: &str) -> bool {
    matches!(method, "__getattr__" | "__getattribute__" | "__setattr__" | "__get__" | "__new__")
}

/// What a generic type does with its arguments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Generic {
    Literal,
    Union,
    /// Means its first argument.
    Wrapper,
    Collection,
    Table,
    Query,
}

pub(super) fn generic(name: &str) -> Option<Generic> {
    Some(match name {
        "Literal" => Generic::Literal,
        "Union" | "Optional" => Generic::Union,
        "Annotated" | "Final" | "ClassVar" | "Required" | "NotRequired" | "ReadOnly" | "Awaitable" | "Mapped"
        | "InitVar" => Generic::Wrapper,
        "list" | "List" | "set" | "Set" | "frozenset" | "FrozenSet" | "tuple" | "Tuple" | "Sequence" | "Iterable"
        | "Iterator" | "Collection" | "AbstractSet" | "deque" => Generic::Collection,
        "QuerySet" | "Manager" | "Query" | "ScalarResult" => Generic::Query,
        "dict" | "Dict" | "Mapping" | "MutableMapping" | "defaultdict" => Generic::Table,
        _ => return None,
    })
}

/// Whether a method with this decorator can give a model's fields other values than it was given.
pub(super) fn rewrites_fields(decorator: &str) -> bool {
    decorator.starts_with("pydantic.") && decorator.ends_with("validator")
}

/// Whether a call in a class body declares a field that a framework manages.
pub(super) fn is_column(name: &str) -> bool {
    match super::last_name(name) {
        "Column" | "mapped_column" => name.contains("sqlalchemy") || name.contains("db."),
        "ForeignKey" => name.starts_with("django."),
        "Selector" | "ObjectSelector" | "ListSelector" => name.starts_with("param."),
        last => last.ends_with("Field") && last != "Field" && FORM_PACKAGES.iter().any(|it| name.starts_with(it)),
    }
}

const FORM_PACKAGES: [&str; 4] = ["django.", "rest_framework.", "wtforms.", "peewee."];
/// The keywords of such a call that give its default, and those that list what it allows.
pub(super) const DEFAULTS: [&str; 6] =
    ["default", "server_default", "db_default", "insert_default", "onupdate", "initial"];
pub(super) const CHOICES: [&str; 2] = ["choices", "objects"];

/// Whether this attribute of a model's class is a query for all its rows.
pub(super) fn is_manager(attribute: &str) -> bool {
    matches!(attribute, "objects" | "_default_manager" | "_base_manager" | "query")
}

/// What a call of Django, SQLAlchemy or pydantic does with rows.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub from: Origin,
    /// Its keywords test fields. Otherwise they write them.
    pub tests: bool,
    /// It gives one row. Otherwise it gives a query.
    pub is_single: bool,
}

/// What says which class the rows have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The receiver is a query.
    Receiver,
    /// The first argument is a query.
    Statement,
    /// The first argument is the class.
    Model,
    /// The receiver is the class.
    Class,
    /// The receiver is a row.
    Row,
    /// The call is an argument of a query.
    Around,
}

pub(super) fn query_function(name: &str) -> Option<Query> {
    let (from, tests, is_single) = match (name.split('.').next()?, super::last_name(name)) {
        ("django", "Q" | "When") => (Origin::Around, true, false),
        ("django", "get_object_or_404" | "aget_object_or_404") => (Origin::Model, true, true),
        ("django", "get_list_or_404") => (Origin::Model, true, false),
        ("sqlalchemy" | "sqlmodel", "select" | "insert" | "update" | "delete") => (Origin::Model, false, false),
        _ => return None,
    };
    Some(Query { from, tests, is_single })
}

/// `positions` and `keywords` count the arguments, which tell these from a mapping's methods.
pub(super) fn query_method(name: &str, positions: usize, keywords: usize) -> Option<Query> {
    let (from, tests, is_single) = match (name, positions) {
        ("filter" | "exclude" | "filter_by", _) => (Origin::Receiver, true, false),
        ("get" | "aget", 0) if keywords > 0 => (Origin::Receiver, true, true),
        ("values", _) if positions + keywords > 0 => (Origin::Receiver, false, false),
        (
            "all" | "order_by" | "select_related" | "prefetch_related" | "distinct" | "only" | "defer" | "using"
            | "select_for_update" | "with_for_update" | "where" | "outerjoin" | "options" | "limit" | "offset"
            | "returning" | "unique" | "iterator" | "get_or_create" | "update_or_create",
            _,
        )
        | ("scalars", 0) => (Origin::Receiver, false, false),
        ("first" | "last" | "latest" | "earliest" | "one" | "one_or_none" | "create" | "acreate", _)
        | ("scalar" | "scalar_one" | "scalar_one_or_none", 0) => (Origin::Receiver, false, true),
        ("execute" | "exec" | "scalars", 1) => (Origin::Statement, false, false),
        ("scalar", 1) => (Origin::Statement, false, true),
        ("query", 1) => (Origin::Model, false, false),
        ("model_validate" | "model_validate_json" | "model_construct" | "parse_obj" | "parse_raw", _) => {
            (Origin::Class, false, true)
        }
        ("model_copy", 0) => (Origin::Row, false, true),
        _ => return None,
    };
    Some(Query { from, tests, is_single })
}

/// `session.get(Model, key)`.
pub(super) const LOAD: Query = Query { from: Origin::Model, tests: false, is_single: true };
