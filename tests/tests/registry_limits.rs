//! A registry that is made to cost much is refused at a place, and a large honest one is taken.
//! Neither may need more memory than a small machine has.

use std::process::Command;

use vocable_tests::{Output, Project, vocable};

const TARGETS: &str = "generate: [{ language: rust, path: a.rs }, { language: python, path: a.py },
  { language: typescript, path: a.ts }, { language: markdown, path: a.md }, { language: json-schema, path: a.json }]\n";

fn capped(project: &Project, arguments: &[&str]) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 524288 && exec \"$0\" \"$@\""]).arg(vocable(project.root()).get_program());
    Output::of(shell.args(arguments).current_dir(project.root()).env("NO_COLOR", "1"))
}

fn project(registry: &str) -> Project {
    Project::new(&[("semantics.yaml", &format!("version: 1\n{registry}"))])
}

/// `pattern` so many times, with `#` as 0, 1, 2… and `%` as the number after that.
fn many(count: usize, pattern: &str) -> String {
    (0..count).map(|it| pattern.replace('#', &it.to_string()).replace('%', &(it + 1).to_string())).collect()
}

/// The start of `vocabularies`, with `a` of so many values.
fn vocabulary(values: usize) -> String {
    format!("vocabularies:\n  a: {{ values: [{}] }}\n", many(values, "v#, "))
}

fn table(inputs: &str, rows: &str) -> String {
    format!("tables:\n  t:\n    output: a\n    inputs: {{ {inputs} }}\n    rows:\n{rows}")
}

#[track_caller]
fn stops(project: &Project, words: &str) {
    let Output { status, stderr, .. } = capped(project, &["generate"]);
    let error = stderr.split("\n\n").find(|error| error.contains(words));
    assert!(status == 2 && error.is_some_and(|it| it.contains(".yaml:")), "{stderr:.2000}");
}

#[track_caller]
fn is_past(limit: &str, registry: &str) {
    stops(&project(registry), &format!("past the limit of {limit}"));
}

#[track_caller]
fn generates(registry: &str) -> Project {
    let project = project(&format!("{registry}{TARGETS}"));
    let Output { status, stderr, .. } = capped(&project, &["generate"]);
    assert_eq!(status, 0, "{stderr:.2000}");
    project
}

#[test]
fn aliases_count_as_what_they_stand_for() {
    is_past("250000 items", &format!("a0: &a0 [x]\n{}", many(40, "a%: &a% [*a#, *a#]\n")));
    is_past("250000 items", &format!("a0: &a0 {{ x: y }}\n{}", many(40, "a%: &a% { <<: [*a#, *a#] }\n")));
    is_past("33554432 bytes", &format!("a: &a {}\nb: [{}]\n", "x".repeat(16_000), "*a, ".repeat(100_000)));
    is_past("64 levels", &format!("a0: &a0 [x]\n{}", many(70, "a%: &a% [*a#]\n")));
}

#[test]
fn anchors_inside_anchors_are_not_copied() {
    stops(&project(&format!("a: {}{}{}", many(60, "&a# ["), "x,\n ".repeat(200_000), "]".repeat(60))), "unknown key");
}

#[test]
fn text_and_nesting() {
    is_past("16384 bytes", &format!("retired_fields: {}\n", "x".repeat(20_000)));
    is_past("64 levels", &format!("a:\n{}", "- ".repeat(100_000)));
    stops(&project(&format!("a: {}", "[".repeat(100_000))), "limit");
}

#[test]
fn files_share_their_limits() {
    let wide = project(&format!("include: [{}]\n", many(3, "f#.yaml, ")));
    (0..3).for_each(|it| wide.write(&format!("f{it}.yaml"), format!("#{}\n", " ".repeat(3 << 20))));
    stops(&wide, "limit of 8388608 bytes");
    is_past("10000 includes", &format!("include: [{}]\n", "semantics.yaml, ".repeat(10_001)));

    let endless = project("");
    let file = std::fs::File::options().write(true).open(endless.root().join("semantics.yaml")).unwrap();
    file.set_len(1 << 30).unwrap();
    stops(&endless, "limit of 8388608 bytes");
}

#[test]
fn a_long_chain_of_includes_may_loop() {
    let project = project(&format!("include: f0.yaml\n{TARGETS}"));
    for it in 0..=1000 {
        let text = format!("include: [f{}.yaml, semantics.yaml]\nrecords: {{ r{it}: {{}} }}", (it + 1) % 1001);
        project.write(&format!("f{it}.yaml"), text);
    }
    assert_eq!(capped(&project, &["generate"]).status, 0);
    assert!(project.read("a.py").contains("class R1000("));
}

#[test]
fn a_pipe_is_not_waited_for() {
    let with_pipe = |name: &str| {
        let project = project("include: other.yaml\n");
        project.write("other.yaml", "");
        let _ = std::fs::remove_file(project.root().join(name));
        assert!(Command::new("mkfifo").arg(project.root().join(name)).status().unwrap().success());
        project
    };
    for name in ["semantics.yaml", "other.yaml", "semantics.baseline.json"] {
        let Output { status, stderr, .. } = capped(&with_pipe(name), &[]);
        assert!(status == 2 && stderr.contains(name) && stderr.contains("not a regular file"), "{stderr}");
    }
}

#[test]
fn a_baseline_of_any_size_or_depth() {
    let (project, file) = (project(""), "semantics.baseline.json");
    project.write(file, format!(r#"{{"schema_version": 1, "findings": {}"#, "[".repeat(1_000_000)));
    assert!(capped(&project, &[]).stderr.contains("line 1"));
    std::fs::File::create(project.root().join(file)).unwrap().set_len(1 << 30).unwrap();
    assert!(capped(&project, &[]).stderr.contains("limit of 64 MiB"));
}

#[test]
fn errors_without_end() {
    is_past("1000 errors", &many(100_000, "key#: 1\n"));
    is_past(
        "1000 errors",
        &format!("{}  b: {{ subset: {{ of: a, without: [{}] }} }}", vocabulary(9000), many(9000, "w#, ")),
    );
}

#[test]
fn a_chain_of_compositions_has_one_limit_in_either_order() {
    let upward = |links| format!("vocabularies:\n  s0: {{ values: x }}\n{}", many(links, "  s%: { union: s# }\n"));
    let downward = |links| {
        format!("vocabularies:\n{}  s{links}: {{ values: x }}\n", many(links, "  s#: { subset: { of: s% } }\n"))
    };
    for chain in [upward, downward] {
        generates(&chain(64));
        is_past("64 unions", &chain(65));
        is_past("64 unions", &chain(10_000));
    }
}

#[test]
fn values_count_wherever_they_are_taken() {
    let large = vocabulary(9000);
    is_past("1000000 values", &format!("{large}{}", many(4000, "  s#: { subset: { of: a } }\n")));
    is_past("1000000 values", &format!("{large}projections:\n{}", many(4000, "  p#: { from: a, to: a }\n")));
    is_past("1000000 values", &(large.clone() + &table(&many(250, "i#: a, "), "    - { id: r, then: v0 }\n")));
    is_past("1000000 values", &(large.clone() + &table("i: a", &many(4000, "    - { id: r#, then: v0 }\n"))));
    is_past("33554432 bytes", &large.replace("{ values", &format!("{{ external: {}, values", "x".repeat(16_000))));
}

/// Two of twelve inputs must be equal if there are eleven values, and no short proof says so.
#[test]
fn a_table_that_is_hard_to_prove() {
    let pairs = (0..12).flat_map(|one| (0..one).map(move |other| (one, other)));
    let rows = |(one, other)| {
        many(11, &format!("    - {{ id: r{one}_{other}_#, when: {{ i{one}: v#, i{other}: v# }}, then: v0 }}\n"))
    };
    is_past("50000000 steps", &(vocabulary(11) + &table(&many(12, "i#: a, "), &pairs.map(rows).collect::<String>())));
}

#[test]
fn long_and_wide_tables() {
    generates(&(vocabulary(1000) + &table("i: a", &many(1000, "    - { id: r#, when: { i: v# }, then: v# }\n"))));
    let wide = |inputs| {
        let rows = format!("    - {{ id: all, when: {{ {} }}, then: v0 }}\n", many(inputs, "i#: true, "));
        vocabulary(1) + &table(&many(inputs, "i#: bool, "), &(rows + "    - { id: rest, then: v0 }\n"))
    };
    generates(&wide(256));
    is_past("256 inputs", &wide(257));
}

#[test]
fn large_vocabularies() {
    generates(&format!(
        "{}projections:\n  p: {{ from: a, to: a, map: {{ {} }} }}\n",
        vocabulary(10_000),
        many(10_000, "v#: v#, ")
    ));
    assert_eq!(capped(&project(&vocabulary(200_000)), &["generate"]).status, 0);
    is_past("50000 values", &(vocabulary(50_001) + TARGETS));
    is_past("255 bytes", &(vocabulary(1).replace("  a:", &format!("  {}:", "a".repeat(256))) + TARGETS));
}

#[test]
fn many_targets() {
    let targets = |count| format!("generate:\n{}", many(count, "  - { language: json-schema, path: a#.json }\n"));
    is_past("1000 targets", &targets(1001));
    let documented = many(10, &format!("  a#: {{ values: x, doc: {} }}\n", "x".repeat(16_000)));
    is_past("33554432 bytes in all", &format!("vocabularies:\n{documented}{}", targets(1000)));
}

#[test]
fn records_that_nest_and_recur() {
    let ring = format!("records:\n{}", many(2000, "  r#: { fields: { next: r% } }\n"));
    stops(&project(&format!("{ring}  r2000: {{ fields: {{ next: r0 }} }}\n")), "without end");
    let end = "  r2000: { fields: { next: { type: r1000, optional: true } } }\n";
    let rust = generates(&(ring + end)).read("a.rs");
    assert!(rust.contains("next: R1000,") && rust.contains("next: Box<R1001>,") && rust.contains("Option<Box<R1000>>"));
    generates(&format!(
        "records:\n  r: {{ fields: {{ a: {}r{} }} }}\n",
        "{ nullable: true, map: ".repeat(60),
        "}".repeat(60)
    ));
}

#[test]
fn globs() {
    let excluding = |globs: &str| format!("scan: {{ exclude: [{globs}] }}\n");
    is_past("1000 bytes", &excluding(&"a*".repeat(501)));
    is_past("10000 globs", &excluding(&many(10_001, "a#*, ")));
    is_past("131072 bytes", &excluding(&many(300, &format!("{}#, ", "a*".repeat(490)))));
    stops(&project(&excluding(&format!("'{}{}'", "{a,".repeat(240), "}".repeat(240)))), "invalid glob");

    let project = project(&excluding(&format!("'{}b'", "*a".repeat(100))));
    project.write(&format!("{}.py", "a".repeat(200)), "");
    assert!(project.run(&[]).stdout.contains("Scanned 1 file"));
}
