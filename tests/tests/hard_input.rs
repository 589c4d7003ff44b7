//! Input that is broken, circular or huge gets a clear result, and is never taken for clean.

use std::process::Command;

use vocable_tests::{Output, Project, REGISTRY, binary};

/// A project whose only value is written, so that all findings are about `files`.
fn with(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write("semantics.yaml", REGISTRY.replace("draft, live, done", "live"));
    project.write("base.py", "ROW = {'phase': 'live'}\n");
    project
}

#[test]
fn scanning_nothing_is_an_error() {
    let project = Project::new(&[("semantics.yaml", "version: 1\n")]);
    assert_eq!(project.findings(), ["semantics.yaml:1 coverage-floor"]);
}

#[test]
fn what_git_ignores_is_not_scanned() {
    let project = with(&[
        (".gitignore", "build/\n"),
        ("build/app.py", "ROW = {'phase': 'stale'}\n"),
        (".hidden/app.py", "ROW = {'phase': 'typo'}\n"),
    ]);
    let expected = [".hidden/app.py:1 unregistered-value typo"];
    assert_eq!(project.findings(), expected);
    assert!(Command::new("git").args(["init", "-q"]).current_dir(project.root()).status().unwrap().success());
    assert_eq!(project.findings(), expected);
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_lead_nowhere() {
    let project = with(&[("src/app.py", "ROW = {'phase': 'typo'}\n")]);
    for (target, link) in
        [("..", "src/up"), ("app.py", "src/twin.py"), ("gone.py", "src/broken.py"), ("self.py", "src/self.py")]
    {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    let expected =
        ["src/app.py:1 unregistered-value typo", "src/broken.py:1 unparsed-code", "src/self.py:1 unparsed-code"];
    assert_eq!(project.findings(), expected);
    assert!(project.run(&["sites"]).stdout.contains("src/broken.py may hold more sites"));
}

#[test]
fn bytes_that_are_not_utf_8() {
    let project = with(&[]);
    project.write("latin.py", b"# caf\xe9\nROW = {'phase': 'typo'}\n");
    let wide: Vec<u8> =
        "\u{feff}export const row = { phase: 'wide' };\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("wide.ts", wide);
    project.write("noise.py", b"\x00\xff\x00 phase \x01\x02 ((");
    let expected =
        ["latin.py:2 unregistered-value typo", "noise.py:1 unparsed-code", "wide.ts:1 unregistered-value wide"];
    assert_eq!(project.findings(), expected);
}

#[test]
fn lines_that_end_in_a_lone_carriage_return() {
    let project = with(&[("old.py", "# Saved long ago.\rROW = {'phase': 'typo'}\r")]);
    assert_eq!(project.findings(), ["old.py:2 unregistered-value typo"]);
}

#[test]
fn cycles_of_imports_calls_and_classes() {
    let project = with(&[
        (
            "a.py",
            "from b import *\nfrom b import Y, pong, B\nX = Y\nclass A(B): pass\ndef ping(n):\n    return pong(n) if n else 'typo'\n",
        ),
        (
            "b.py",
            "from a import *\nfrom a import X, ping, A\nY = X or 'live'\nclass B(A): pass\ndef pong(n):\n    return ping(n)\nROW = {'phase': pong(len(Y))}\nB().run()\n",
        ),
        ("a.ts", "export * from './b';\nexport type T = U;\n"),
        (
            "b.ts",
            "export * from './a';\nexport type U = T;\nimport { GONE } from './a';\nexport const row: T = { phase: GONE };\n",
        ),
    ]);
    assert_eq!(project.findings(), ["b.py:7 unregistered-value typo", "b.ts:4 unknown-value"]);
}

#[test]
fn a_string_that_grows_for_ever() {
    let project = with(&[(
        "app.py",
        "def grow(row):\n    text = 'live'\n    while row:\n        text += 'r'\n    row.phase = text\n",
    )]);
    assert_eq!(project.findings(), ["app.py:5 unknown-value"]);
}

#[test]
fn very_deep_nesting() {
    let nested = |depth: usize| format!("{}'typo'{}", "(".repeat(depth), ")".repeat(depth));
    let project = with(&[
        ("fine.py", &format!("ROW = {{'phase': {}}}\n", nested(1_500))),
        ("deep.py", &format!("ROW = {{'phase': {}}}\n", nested(50_000))),
        ("deep.ts", &format!("export const row = {{ phase: {} }};\n", nested(50_000))),
        ("long.ts", &format!("export const row = {{ phase: 'a'{} }};\n", " + 'a'".repeat(20_000))),
    ]);
    let expected = [
        "deep.py:1 unparsed-code",
        "deep.ts:1 unparsed-code",
        "fine.py:1 unregistered-value typo",
        "long.ts:1 unparsed-code",
    ];
    assert_eq!(project.findings(), expected);
    assert!(project.run(&[]).stdout.contains("nested too deeply"));
}

#[test]
fn a_chain_past_the_limit_is_unknown() {
    let chain = |length: usize| {
        let links: String = (0..length).map(|link| format!("V{} = V{link}\n", link + 1)).collect();
        with(&[("app.py", &format!("V0 = 'typo'\n{links}ROW = {{'phase': V{length}}}\n"))]).findings()
    };
    assert_eq!(chain(1_000), ["app.py:1002 unregistered-value typo"]);
    assert_eq!(chain(6_000), ["app.py:6002 unknown-value"]);
}

#[test]
fn a_file_past_the_limit_of_size() {
    let project = with(&[("huge.js", &format!("/*{}*/ row.phase = 'live';\n", " ".repeat(9 << 20)))]);
    assert_eq!(project.findings(), ["huge.js:1 unparsed-code"]);
    assert!(project.run(&[]).stdout.contains("8 MiB"));
}

/// The report, from a run that may use 1.5 GiB.
fn capped(project: &Project) -> String {
    let script = "ulimit -d 1572864 && exec \"$0\" --format concise";
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(binary("vocable")).current_dir(project.root()).env("RAYON_NUM_THREADS", "2");
    Output::of(&mut shell).stdout
}

#[test]
fn strings_that_multiply_in_a_cycle() {
    let turn: String = "abc".chars().map(|it| format!("    if row.{it}:\n        text += '{it}'\n")).collect();
    let keep = "    table.setdefault(text, text)\n    text = table.get(text, text)\n";
    let code = format!("table = {{'a': 'live'}}\ntext = table['a']\nwhile row:\n{turn}{keep}row.phase = text\n");
    let report = capped(&with(&[("app.py", &code)]));
    assert!(report.contains("unknown-value") && !report.contains("unregistered-value"), "{report}");
}

#[test]
fn code_that_is_too_much_for_the_parser() {
    for path in ["app.py", "app.ts", "app.rs"] {
        let report = capped(&with(&[(path, &format!("row.phase = {}", "(".repeat(7 << 20)))]));
        assert!(report.contains(&format!("{path}:1:1: error[unparsed-code]")), "{report}");
        assert!(report.contains("3 million parser steps"), "{report}");
    }
}

#[test]
fn a_huge_file_of_different_words() {
    let words: String = (0..1_500_000).map(|number| format!("w{number} ")).collect();
    let report = capped(&with(&[("data.js", &words)]));
    assert!(report.contains("data.js:1:1: error[unparsed-code]") && report.contains("250,000"), "{report}");
}

#[test]
fn python_that_nests_without_brackets() {
    let blocks: String = (0..1_000).map(|depth| format!("{}if row:\n", " ".repeat(depth))).collect();
    let project = with(&[
        ("blocks.py", &format!("{blocks}{}row.phase = 'live'\n", " ".repeat(1_000))),
        ("clauses.py", &format!("row.phase = [step {}]\n", "for step in STEPS ".repeat(30_000))),
    ]);
    assert_eq!(project.findings(), ["blocks.py:1 unparsed-code", "clauses.py:1 unknown-value"]);
}

#[test]
fn a_nul_stays_in_its_statement() {
    let project = with(&[
        ("app.py", "other = 1\0\n\ndef set(row):\n    row.phase = 'typo'\n"),
        ("app.ts", "const other = 1;\0\nexport const row = { phase: 'typo' };\n"),
        ("named.py", "row.phase = \0'typo'\n"),
    ]);
    let expected = ["app.py:4 unregistered-value typo", "app.ts:2 unregistered-value typo", "named.py:1 unparsed-code"];
    assert_eq!(project.findings(), expected);
}

#[test]
fn a_function_with_10_000_branches_is_traced() {
    let branches: String =
        (0..10_000).map(|it| format!("    if row[{it}]:\n        own{it} = step = 'live'\n")).collect();
    let project = with(&[("app.py", &format!("def set(row):\n    step = 'typo'\n{branches}    row.phase = step\n"))]);
    assert_eq!(project.findings(), ["app.py:20003 unregistered-value typo"]);
}

#[test]
fn a_guard_outlives_only_so_many_others() {
    let guards: String = (0..200).map(|it| format!("    assert row['k{it}']\n")).collect();
    let code = format!(
        "def set(out):\n    row = {{'step': 'live'}}\n    assert row['step'] == 'live'\n{guards}    row['step'] = 'typo'\n    out.phase = row['step']\n"
    );
    assert_eq!(with(&[("app.py", &code)]).findings(), ["app.py:205 unregistered-value typo"]);
}

#[test]
fn a_macro_that_cannot_be_expanded_is_reported() {
    let project = with(&[("lib.rs", "vocable_macros::semantics!(\"semantics.yaml\");\n")]);
    assert_eq!(project.findings(), [] as [&str; 0]);
    project.write("semantics.yaml", project.read("semantics.yaml") + "  sign:\n    values: ['+', '++']\n");
    assert_eq!(project.findings(), ["lib.rs:1 unparsed-code"]);
}

#[test]
fn a_number_in_a_macro_is_a_field_only_after_a_dot_or_where_any_string_fits() {
    let findings = |inner: &str, slots: &str| {
        let code = format!(
            "pub enum Step {{ Live }}\npub struct Kept(pub {inner});\npub fn run(kept: &mut Kept) {{\n\
             retry!(0, 1.0, 0.5, 9..0, 1..2.0, rows[0]);\nset!(kept.0);\nset!(v1.0);\nset!(pair.1.0);\nset!(get()\n.0);\n}}\n"
        );
        let registry = format!(
            "version: 1\nvocabularies:\n  step: {{ values: [Live], external: Others write it., owners: [lib.rs::Step], slots: [{slots}] }}\n"
        );
        Project::new(&[("lib.rs", &code), ("semantics.yaml", &registry)]).findings()
    };
    let unparsed = |first| Vec::from_iter((first..=8).map(|line| format!("lib.rs:{line} unparsed-code")));
    assert_eq!(findings("Step", ""), unparsed(5));
    assert_eq!(findings("String", "{ field: '0', of: lib.rs::Kept }"), unparsed(4));
}

/// Other systems may refuse such a name.
#[cfg(target_os = "linux")]
#[test]
fn files_whose_names_are_not_utf_8_are_checked() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::new(&[("a.py", "a.phase = 'draft'\nb.phase = 'live'\nc.phase = 'done'\n")]);
    for (name, code) in [(b"\xfe.py", "post.phase = 'lve'\n"), (b"\xff.py", "\npost.phase = 'dne'\n")] {
        std::fs::write(project.root().join(std::ffi::OsStr::from_bytes(name)), code).unwrap();
    }
    assert_eq!(project.findings(), ["\u{fffd}.py:1 unregistered-value lve", "\u{fffd}.py:2 unregistered-value dne"]);
}

#[test]
fn a_type_that_is_made_of_itself_comes_to_an_end() {
    let code = "labels = {'a': first, 'b': first}\nfound = ['live']\nwhile more():\n    \
                key = {'a': labels.get, 'b': lambda it: other(it)}['a'](key)\nfound.append(key.split('_')[-1])\n\
                post.phase = found[0]\n";
    assert_eq!(with(&[("app.py", code)]).findings(), ["app.py:6 unknown-value"]);
}
