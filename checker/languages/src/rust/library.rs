//! What the standard library, serde_json and the usual macros mean.

use vocable_ir::Meaning::{self, *};
use vocable_ir::{Access, Callback, Mutability, Operation, Part, Shape, Test};

/// A string as it is, and nothing else that is known.
const CONVERT: Meaning = Text(Operation::Trim { start: false, end: false });

/// The last two names of a dotted path.
fn end(name: &str) -> &str {
    let name = name.trim_end_matches("()");
    name.rmatch_indices('.').nth(1).map_or(name, |(at, _)| &name[at + 1..])
}

pub(super) fn function(name: &str, arguments: usize) -> Option<Meaning> {
    let (holder, own) = end(name).split_once('.').unwrap_or(("", name));
    Some(match (holder, own, arguments) {
        ("" | "Option" | "Result" | "anyhow", "Some" | "Ok", 1) | ("Cow", "Borrowed" | "Owned", 1) => Same(0),
        ("Box" | "Rc" | "Arc", "new" | "clone" | "pin", 1) | ("Value", "String", 1) | ("serde_json", "to_value", 1) => {
            Same(0)
        }
        ("" | "Result", "Err", 1) => Discard,
        ("String" | "Cow" | "Value" | "Box" | "Rc" | "Arc", "from", 1) | ("str", "to_owned", 1) => CONVERT,
        ("String", "new" | "default" | "with_capacity", _) => Blank,
        ("LazyLock" | "LazyCell" | "Lazy", "new", 1) => Invoke(0),
        ("Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "IndexSet", "new" | "default" | "from" | "from_iter", _) => {
            Collect(Mutability::Mutable)
        }
        ("HashMap" | "BTreeMap" | "IndexMap" | "Map", "new" | "default" | "from" | "from_iter", _) => {
            Mapping(Shape::Table)
        }
        ("", "drop", 1) => Inspect,
        ("process", "exit" | "abort", _) => Exit,
        ("serde_json", "to_string" | "to_string_pretty" | "to_vec", _) => Render,
        ("serde_json" | "serde_yaml" | "toml", "from_str" | "from_slice" | "from_reader" | "from_value", _)
        | ("env", "var" | "args" | "vars", _)
        | ("fs" | "io", "read_to_string" | "read" | "stdin", _) => Input,
        _ => return None,
    })
}

/// Whether a function, given to `map`, changes no string.
pub(super) fn is_identity(name: &str) -> bool {
    matches!(
        end(name),
        "Some"
            | "Ok"
            | "String.from"
            | "String.as_str"
            | "String.clone"
            | "str.to_owned"
            | "str.to_string"
            | "ToOwned.to_owned"
            | "Box.new"
    )
}

pub(super) fn method(name: &str, arguments: usize, is_iterator: bool) -> Option<Meaning> {
    Some(match (name, arguments) {
        (
            "clone" | "to_owned" | "into_owned" | "as_ref" | "as_deref" | "as_slice" | "borrow" | "deref" | "cloned",
            0,
        )
        | ("copied" | "unwrap" | "unwrap_or_default" | "ok" | "transpose" | "as_mut" | "as_deref_mut" | "take", 0)
        | ("iter" | "into_iter" | "iter_mut" | "peekable" | "as_array" | "as_object" | "as_object_mut", 0)
        | ("expect" | "ok_or" | "context", 1) => Maybe(0),
        ("ok_or_else" | "map_err" | "with_context", 1) => Beside,
        ("into" | "as_str" | "into_boxed_str", 0) => CONVERT,
        ("to_string", 0) => Text(Operation::Show),
        ("to_lowercase" | "to_ascii_lowercase", 0) => Text(Operation::Lower),
        ("to_uppercase" | "to_ascii_uppercase", 0) => Text(Operation::Upper),
        ("trim", 0) => Text(Operation::Trim { start: true, end: true }),
        ("trim_start", 0) => Text(Operation::Trim { start: true, end: false }),
        ("trim_end", 0) => Text(Operation::Trim { start: false, end: true }),
        ("replace", 2) => Text(Operation::Replace { all: true }),
        ("join", 1) => Join(1),
        ("unwrap_or" | "or", 1) => Choose,
        ("unwrap_or_else" | "or_else", 1) => OrElse,
        ("then_some", 1) => Maybe(1),
        ("get" | "get_mut", 1) => Get(Access::Item),
        ("first" | "last" | "next" | "next_back" | "min" | "max" | "first_mut" | "last_mut", 0) | ("nth", 1) => Any,
        ("pop" | "pop_front" | "pop_back", 0) => Take,
        ("push" | "push_back", 1) => Add(1),
        ("insert" | "push_front", 1) => Insert(1),
        ("insert", 2) => Set(Access::Item),
        ("extend" | "extend_from_slice", 1) => Extend,
        ("sort" | "sort_unstable" | "reverse" | "dedup" | "clear", 0) => Disturb,
        ("to_vec", 0) => Select,
        ("rev", 0) | ("take" | "skip", 1) if is_iterator => Select,
        ("chain", 1) => Chain,
        ("enumerate", 0) => Enumerate,
        ("zip", 1) if is_iterator => Zip,
        ("keys" | "into_keys", 0) => List(Part::Keys),
        ("values" | "into_values" | "values_mut", 0) => List(Part::Values),
        ("map" | "filter_map", 1) if is_iterator => Walk(Callback::Results),
        ("filter", 1) if is_iterator => Walk(Callback::SomeElements),
        ("find", 1) if is_iterator => Walk(Callback::OneElement),
        ("any" | "all" | "for_each" | "position", 1) if is_iterator => Walk(Callback::NoText),
        ("map" | "and_then" | "is_some_and" | "is_none_or" | "is_ok_and", 1) => {
            Pipe { is_test: name.starts_with("is_") }
        }
        ("contains" | "contains_key", 1) => Holds(Test::Within),
        ("eq", 1) => Is(Test::Equals),
        ("len" | "is_empty" | "is_some" | "is_none" | "is_ok" | "is_err" | "is_null" | "count", 0)
        | ("starts_with" | "ends_with" | "eq_ignore_ascii_case" | "cmp", 1) => Inspect,
        ("json" | "text", 0) => Input,
        _ => return None,
    })
}

/// Whether a method gives an iterator. `None` if it does just when its receiver is one.
pub(super) fn iterates(name: &str) -> Option<bool> {
    match name {
        "iter" | "into_iter" | "iter_mut" | "keys" | "values" | "into_keys" | "into_values" | "values_mut"
        | "chain" | "enumerate" | "drain" | "chars" | "lines" | "split" => Some(true),
        "map" | "filter" | "filter_map" | "flat_map" | "flatten" | "cloned" | "copied" | "rev" | "take" | "skip"
        | "zip" | "peekable" => None,
        _ => Some(false),
    }
}

/// What a method of the library does to its receiver.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// It edits a string, or does to a container what its meaning says.
    Edits,
    /// Likewise, and it returns what was there.
    Swaps,
    /// It may do anything to what the receiver holds, or let its caller do so.
    Lends,
}

pub(super) fn change(name: &str) -> Option<Change> {
    Some(match name {
        "push"
        | "push_str"
        | "extend"
        | "pop"
        | "clear"
        | "truncate"
        | "remove"
        | "retain"
        | "drain"
        | "insert_str"
        | "replace_range"
        | "split_off"
        | "make_ascii_lowercase"
        | "make_ascii_uppercase"
        | "write_str"
        | "write_fmt"
        | "write_char" => Change::Edits,
        "insert" => Change::Swaps,
        "clone_from" | "get_or_insert" | "get_or_insert_with" | "get_or_insert_default" | "entry" | "fill" => {
            Change::Lends
        }
        _ if name.ends_with("_mut") || name.starts_with("as_mut") => Change::Lends,
        _ => return None,
    })
}

pub(super) enum Generic {
    Wrapper,
    Collection,
    Table,
}

pub(super) fn generic(name: &str) -> Option<Generic> {
    Some(match name {
        "Option" | "Result" | "Box" | "Rc" | "Arc" | "Cow" | "Pin" | "Future" | "Json" => Generic::Wrapper,
        "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "IndexSet" | "Iterator" | "IntoIterator" => Generic::Collection,
        "HashMap" | "BTreeMap" | "IndexMap" => Generic::Table,
        _ => return None,
    })
}

pub(super) enum Macro {
    List,
    Format,
    Concat,
    /// It writes into its first argument.
    Write,
    Json,
    Matches,
    /// It gives back its argument.
    Same,
    /// It only looks at its arguments, whatever their syntax.
    Inspect,
    /// It goes on only if its first argument holds.
    Assert,
    Panic,
    /// It returns an error from its caller.
    Bail,
    /// It gives a string from outside the code.
    Input,
    Semantics,
}

pub(super) fn invocation(name: &str) -> Option<Macro> {
    Some(match name {
        "vec" | "smallvec" => Macro::List,
        "format" | "format_args" => Macro::Format,
        "concat" => Macro::Concat,
        "write" | "writeln" => Macro::Write,
        "json" => Macro::Json,
        "matches" => Macro::Matches,
        "dbg" | "pin" => Macro::Same,
        "print" | "println" | "eprint" | "eprintln" | "assert_eq" | "assert_ne" | "debug_assert"
        | "debug_assert_eq" | "debug_assert_ne" | "trace" | "debug" | "info" | "warn" | "error" | "log" | "event"
        | "span" | "debug_span" | "info_span" | "trace_span" | "anyhow" | "eyre" | "cfg" | "line" | "compile_error"
        | "params" => Macro::Inspect,
        "assert" | "ensure" => Macro::Assert,
        "panic" | "unreachable" | "todo" | "unimplemented" => Macro::Panic,
        "bail" => Macro::Bail,
        "env" | "option_env" | "include_str" | "include_bytes" | "stringify" | "file" | "module_path" => Macro::Input,
        "semantics" => Macro::Semantics,
        _ => return None,
    })
}
