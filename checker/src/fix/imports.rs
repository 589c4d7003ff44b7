//! The import that gives a file a name from another, where that is sure to work.

use std::sync::LazyLock;

use regex::Regex;
use vocable_analysis::program::{At, Program, Space};
use vocable_ir::{File, FileId, words_in};

use crate::edit::Edit;
use crate::evidence::Evidence;

/// What may stand above a file's other statements: its imports, and before those its comments and its docstring.
static PYTHON_HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let prelude = r#"(?:[ \t]*(?:#.*)?\n)*(?:[ru]?(?:"""(?s:.*?)"""|'''(?s:.*?)''').*\n)?"#;
    let import = r"(?:[ \t]*(?:#.*)?\n)*(?:from \S+ import \([^)]*\).*|(?:from \S+ )?import .*[^\\\n])\n";
    Regex::new(&format!("^({prelude})((?:{import})*)")).expect("the pattern is valid")
});

static SCRIPT_HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"(?:\s*(?://.*\n|/\*(?s:.*?)\*/))*\s*";
    let prelude = format!(r#"(?:#!.*\n)?(?:{gap}["']use \w+["'];?.*\n)*"#);
    Regex::new(&format!(r#"^({prelude})((?:{gap}import\b[^"']*["'][^"']*["'].*\n)*)"#)).expect("the pattern is valid")
});

/// The edits that make `name` mean the definition in `home` throughout `file`: none if it does already.
pub(super) fn naming(evidence: &Evidence, file: &File, home: &File, name: &str) -> Option<Vec<Edit>> {
    let (program, is_python) = (&*evidence.program, file.language.name() == "python");
    let head = if is_python { &PYTHON_HEAD } else { &SCRIPT_HEAD }.captures(&file.text)?;
    let imports = head.get(2)?;
    if home.id == file.id {
        return Some(Vec::new());
    }
    if words_in(&file.text).any(|it| it.1 == name) {
        return is_imported(program, file, home, name, imports.as_str()).then(Vec::new);
    }
    if leads_to(program, home, file.id) {
        return None;
    }
    let line =
        if is_python { python(program, home, name)? } else { script(program, file, home, name, imports.as_str())? };
    let (at, is_first) = (imports.end(), imports.is_empty());
    // Blank lines and comments above the first statement are that statement's.
    let at = if is_first && is_python && !file.text[..at].trim_end().ends_with(['"', '\'']) {
        header_end(&file.text[..at])
    } else {
        at
    };
    let gap = |is_needed: bool| if is_first && is_needed { "\n" } else { "" };
    let text = format!("{}{line}\n{}", gap(at > 0), gap(!file.text[at..].starts_with('\n')));
    Some(vec![Edit { path: file.path.to_string(), range: at..at, text }])
}

/// The end of the comments that open a file and stand apart from what follows, or of its `#!` line.
fn header_end(prelude: &str) -> usize {
    let first = || prelude.strip_prefix("#!").and_then(|_| prelude.find('\n')).map_or(0, |it| it + 1);
    prelude.find("\n\n").filter(|_| prelude.starts_with('#')).map_or_else(first, |it| it + 1)
}

/// Whether one of the file's opening `imports` takes the definition as a value, and nothing else has its name.
fn is_imported(program: &Program, file: &File, home: &File, name: &str, imports: &str) -> bool {
    let statement = imports.split("import").find(|it| words_in(it).any(|it| it.1 == name));
    let is_value =
        statement.is_some_and(|it| !it.trim_start().starts_with("type ") && !it.contains(&format!("type {name}")));
    let units = program.units_of(&file.path, None).into_iter();
    let variables = units
        .flat_map(|unit| program.module(unit).variables.iter().filter(|it| it.name == name).map(move |it| (unit, it)));
    let assignments = Vec::from_iter(
        variables.flat_map(|(unit, it)| it.assignments.iter().map(move |node| At { unit, node: *node })),
    );
    let is_home =
        |at: &At| program.definitions(*at, Space::Values).iter().any(|it| program.sources.file(it.unit).id == home.id);
    is_value && !assignments.is_empty() && assignments.iter().all(is_home)
}

/// Whether importing `start` comes to import `wanted`, so that `wanted` cannot import it in turn.
fn leads_to(program: &Program, start: &File, wanted: FileId) -> bool {
    let mut seen = indexmap::IndexSet::<FileId>::from([start.id]);
    let mut done = 0;
    while let Some(file) = seen.get_index(done).copied().filter(|_| !seen.contains(&wanted)) {
        seen.extend(program.imported_by(file));
        done += 1;
    }
    seen.contains(&wanted)
}

/// By the module's name from the top of its package.
fn python(program: &Program, home: &File, name: &str) -> Option<String> {
    let (files, stem) = (&program.sources.files, home.path.strip_suffix(".py")?);
    let parts = Vec::from_iter(stem.trim_end_matches("/__init__").split('/'));
    let is_package = |end: usize| files.is_file(parts[..end].join("/") + "/__init__.py");
    let start = (1..parts.len()).rev().take_while(|it| is_package(*it)).last().map(|it| it - 1);
    let module = parts[start.unwrap_or(if parts[0] == "src" { 1 } else { 0 })..].join(".");
    let is_name = module.split('.').all(|it| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_'));
    is_name.then(|| format!("from {module} import {name}"))
}

/// By a relative path within one package, in the style of the file's other `imports`.
fn script(program: &Program, file: &File, home: &File, name: &str, imports: &str) -> Option<String> {
    let top = program.sources.top_of(home.id);
    program.module(top).exports.get(&vocable_ir::word(name))?;
    let [own, theirs] = [file, home].map(|it| Vec::from_iter(it.path.split('/')));
    let shared =
        own.iter().zip(&theirs).take(own.len().min(theirs.len()) - 1).take_while(|(one, other)| one == other).count();
    let is_package = |parts: &[&str]| {
        (shared + 1..parts.len()).any(|end| program.sources.files.is_file(parts[..end].join("/") + "/package.json"))
    };
    // An import would make a module of a script, and JavaScript cannot load TypeScript.
    let is_module = !imports.is_empty() || file.text.lines().any(|it| it.starts_with("export "));
    let is_typed = |it: &File| it.path.rsplit('.').next().is_some_and(|it| it.contains("ts"));
    if !is_module && !is_typed(file) || is_typed(home) && !is_typed(file) {
        return None;
    }
    if is_package(&own) || is_package(&theirs) || file.path.ends_with(".cjs") || file.text.contains("require(") {
        return None;
    }
    let up = Some("../".repeat(own.len() - 1 - shared)).filter(|it| !it.is_empty()).unwrap_or("./".to_owned());
    let path = theirs[shared..].join("/");
    let (stem, extension) = path.rsplit_once('.')?;
    let specifiers = || imports.split(['"', '\'']).skip(1).step_by(2).filter(|it| it.starts_with('.'));
    let ending = match specifiers().find_map(|it| [".js", ".ts"].into_iter().find(|end| it.ends_with(end))) {
        _ if !extension.contains("ts") => format!(".{extension}"),
        Some(ending) => ending.to_owned(),
        None => String::new(),
    };
    let quote = imports.chars().chain(file.text.chars()).find(|it| ['"', '\''].contains(it)).unwrap_or('"');
    let end = if imports.is_empty() && file.text.contains(";\n") || imports.contains(';') { ";" } else { "" };
    (!path.contains(['"', '\'', '\\']))
        .then(|| format!("import {{ {name} }} from {quote}{up}{stem}{ending}{quote}{end}"))
}
