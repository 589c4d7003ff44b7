//! `todo import`

use crate::*;

pub const PLAN: &str = include_str!("../../released/plan.md");

fn imported(shell: &Shell, plan: &str) -> Vec<String> {
    let before = shell.runtime().all_todos("g").unwrap().len();
    shell.write("plan.md", plan);
    let added = shell.ok("todo import g plan.md")["added"].take();
    let new: Vec<String> =
        shell.runtime().all_todos("g").unwrap().into_iter().skip(before).map(|todo| todo.text).collect();
    assert_eq!(added, new.len());
    new
}

#[test]
fn only_open_items_are_todos_and_each_is_whole_however_the_file_was_saved() {
    for plan in [PLAN.to_owned(), format!("\u{feff}{}", PLAN.replace('\n', "\r\n")), PLAN.replace('\n', "\r")] {
        let shell = Shell::with_goal("", 0);
        imported(&shell, &plan);
        let todos = shell.runtime().todos("g").unwrap();
        let limit = "Add rate limiting to the login endpoint, but do not apply it to internal callers";
        assert_eq!(
            todos.iter().map(|todo| (todo.text.as_str(), todo.note.as_deref().unwrap())).collect::<Vec<_>>(),
            [
                (limit, "Under: Release plan > Backend"),
                ("Write tests", &format!("Under: Release plan > Backend > {limit}")),
                ("Reset the dev database:", "Under: Release plan > Backend\n\n```sh\nrm -rf data/\n```"),
                ("Write tests #123 fix the crash", "Under: Release plan > Frontend"),
            ]
        );
        assert_eq!(imported(&shell, PLAN), [""; 0]);
    }
}

#[test]
fn an_items_text_is_kept_as_it_was_written() {
    let cases: [(&str, &[&str]); 13] = [
        ("- A\n\n---\n## Two\n- B\n\n---\n## Three\n- C\n", &["A", "B", "C"]),
        (
            "- Tidy <!-- not yet:\n- Delete the bucket\n-->\n- Keep `<!--` in\n- code -->\n",
            &["Tidy", "Keep `<!--` in", "code -->"],
        ),
        ("---\ntags:\n  - plan\n---\n- A\n", &["A"]),
        ("- See [the spec](a.md), `x_y` and **café**\n", &["See [the spec](a.md), `x_y` and **café**"]),
        ("- [x](a.md) is a link\n- \\*starred\\*\n", &["[x](a.md) is a link", "\\*starred\\*"]),
        ("- [ ] One\n\n  Two\n\n- [X] Done\n\n  - [ ] Left\n  - A detail\n", &["One Two", "Left"]),
        ("> - Quoted and\n>   wrapped\n", &["Quoted and wrapped"]),
        ("- Keep <!-- not this --> that\n  <!--\n  - nor this\n  -->\n", &["Keep that"]),
        ("- Use ~~Go~~ Rust\n- **~~Gone~~**\n- <del>Gone</del>\n- [~] Gone\n-\n", &["Use ~~Go~~ Rust"]),
        ("- *Wrapped\n  emphasis* here\n", &["*Wrapped emphasis* here"]),
        ("Prose\n\n- [x] All done\n", &[]),
        ("# Title\nOne\n    Two\n[x] Done\n[ ] Three\n\n3.5 kg of it\n", &["One", "Two", "Three", "3.5 kg of it"]),
        ("---\na: b\n---\nOne\n```\nrm -rf /\n- item\n```\n<!-- é\nhidden\n-->\n***\nTwo", &["One", "Two"]),
    ];
    for (plan, expected) in cases {
        assert_eq!(imported(&Shell::with_goal("", 0), plan), expected, "{plan}");
    }
}

#[test]
fn an_edited_plan_adds_just_what_is_new() {
    let shell = Shell::with_goal("", 0);
    let edits: [(&str, &[&str]); 7] = [
        ("# API\n- Write tests\n- Ship\n", &["Write tests", "Ship"]),
        ("# API\n- [x] Write tests\n- Ship\n- Write tests\n", &["Write tests"]),
        ("# Web\n- Write tests\n# API\n- Ship\n", &["Write tests"]),
        ("# Docs\n- Write tests\n", &["Write tests"]),
        ("# Title\n## API\n- New\n  - Ship\n", &["New"]),
        ("# API, under way\n- Ship\n- Write tests\n- New\n", &[]),
        ("# API, under way\n- Ship\n- Ship\n- New\n", &["Ship"]),
    ];
    for (plan, expected) in edits {
        assert_eq!(imported(&shell, plan), expected, "{plan}");
    }
    assert_eq!(shell.ok("todo import g plan.md --op again")["added"], 3);
    shell.write("other.md", "# Mobile\n## API\n- New\n");
    assert_eq!(shell.ok("todo import g other.md")["added"], 1);
}

#[test]
fn a_long_plan_takes_a_few_commits_even_if_imports_race() {
    let shell = Shell::with_goal("", 0);
    shell.write("plan.md", &(0..10_000).map(|number| format!("- [ ] Item {number}\n")).collect::<String>());
    assert_eq!(shell.ok("todo import g plan.md --dry-run")["todos"][9999]["id"], "t10000");
    assert_eq!([(); 3].map(|()| shell.start("todo import g plan.md")).each_mut().map(Running::status), [Some(0); 3]);
    assert_eq!((shell.events(EventKind::TodoAdded), &shell.ok("audit")["goals"][0]["commits"]), (10_000, &json!(3)));
}

#[test]
fn a_bad_plan_is_refused_whole_with_its_cause() {
    let shell = Shell::with_goal("", 0);
    let cases = [
        ("a\nb\0".to_owned(), "line 2"),
        (format!("- a\n- {}", "b".repeat(2 << 20)), "plan.md:2"),
        ("a\n".repeat(100_001), "100000 items"),
    ];
    for (plan, cause) in cases {
        shell.write("plan.md", &plan);
        assert!(shell.run("todo import g plan.md").stderr.contains(cause), "{cause}");
    }
    assert_eq!(shell.statuses(), "");
}
