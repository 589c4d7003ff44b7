//! What no table can say of the standard library: which methods iterate or borrow, and what the usual macros mean.

/// The last two names of a dotted path.
fn end(name: &str) -> &str {
    let name = name.trim_end_matches("()");
    name.rmatch_indices('.').nth(1).map_or(name, |(at, _)| &name[at + 1..])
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

pub(super) enum Macro {
    List,
    Format,
    Concat,
    /// It writes into its first argument.
    Write,
    Json,
    /// Braces with keys and values.
    Pairs,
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
    /// It compares its first two arguments.
    Compare,
    /// One of sqlx's. It may name the type of its rows.
    Query,
}

pub(super) fn invocation(name: &str) -> Option<Macro> {
    Some(match name {
        "vec" | "smallvec" | "params" | "join" | "try_join" => Macro::List,
        "format" | "format_args" => Macro::Format,
        "concat" => Macro::Concat,
        "write" | "writeln" => Macro::Write,
        "json" => Macro::Json,
        "named_params" => Macro::Pairs,
        "matches" => Macro::Matches,
        "dbg" | "pin" => Macro::Same,
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Macro::Compare,
        "print" | "println" | "eprint" | "eprintln" | "debug_assert" | "trace" | "debug" | "info" | "warn"
        | "error" | "log" | "event" | "span" | "debug_span" | "info_span" | "trace_span" | "anyhow" | "eyre"
        | "cfg" | "line" | "compile_error" => Macro::Inspect,
        "assert" | "ensure" => Macro::Assert,
        "panic" | "unreachable" | "todo" | "unimplemented" => Macro::Panic,
        "bail" => Macro::Bail,
        "env" | "option_env" | "include_str" | "include_bytes" | "stringify" | "file" | "module_path" => Macro::Input,
        "semantics" => Macro::Semantics,
        "query" | "query_as" | "query_scalar" | "query_scalar_unchecked" | "query_as_unchecked" | "query_unchecked" => {
            Macro::Query
        }
        _ => return None,
    })
}
