//! What a host is told, as an envelope and as a prompt.

use crate::*;

fn prompt(shell: &Shell, flags: &str) -> String {
    shell.ok(&format!("turn begin g --agent ada --dry-run {flags}"))["prompt"].as_str().unwrap().to_owned()
}

#[test]
fn under_a_prompt_only_a_result_completes_and_a_plain_command_keeps_its_exit_status() {
    let shell = Shell::with_goal("--max-retries 0", 1);
    // One that repeats its instructions has said every word of a report.
    for (turn, host) in ["echo I cannot do that", "cat"].into_iter().enumerate() {
        let it = shell.exits(1, &format!("turn run g --agent ada --turn {turn} --prompt -- {host}"));
        assert_eq!(it["repair_hint"]["cause"], "no_result");
    }
    assert_eq!(shell.statuses(), "blocked");
    shell.ok("todo update g t1 --clear hold");
    shell.ok("turn run g --agent ada --turn plain -- echo I cannot do that");
    shell.ok("todo add g 'Say `$(hi)` {{report}}'");
    let host = r#"sh -c 'cmp - "$VOCABLE_PROMPT" && cp "$VOCABLE_PROMPT" seen && echo {\"kind\":\"completed\"} > "$VOCABLE_RESULT"'"#;
    shell.ok(&format!("turn run g --agent ada --turn prompted --prompt -- {host}"));
    assert!(shell.lines("seen").contains(&"Say `$(hi)` {{report}}".to_owned()));
}

#[test]
fn a_turn_is_told_answers_summaries_its_plan_and_why_the_last_one_failed() {
    let shell = Shell::with_goal("--objective Ship", 2);
    shell.ok("todo add g last --waits-on t1,t2 --requires publish:site");
    shell.ok("todo add g other --requires spend:gpu --hold later");
    for (number, gate) in
        ["publish:site 'May it go live?'", "spend:gpu Unrelated?", "direction:api 'REST or gRPC?'"].iter().enumerate()
    {
        shell.ok(&format!("gate open g {gate}"));
        shell.ok(&format!("gate approve g g{0} --answer 'Answer {0}'", number + 1));
    }
    shell.reports("1", json!({ "kind": "completed", "summary": "Wrong" }));
    shell.ok("todo complete g t2 --summary 'By a person'");
    shell.ok("todo correct g t1 'Right\n# Not a heading'");
    shell.reports("2", json!({ "kind": "needs_replan", "summary": "Too big" }));
    assert_eq!(
        shell.ok("status")["replans"]["items"],
        json!([{ "goal_id": "g", "todo": "t3", "state": "owed", "by": "t5" }])
    );
    assert!(prompt(&shell, "").contains("Do not do the work of t3"));
    let steps: Vec<Value> = (0..25).map(|step| json!({ "text": format!("step {step}") })).collect();
    shell.reports("3", json!({ "kind": "completed", "summary": "First the steps", "todos": steps }));
    assert_eq!(shell.envelope()["replanning"]["id"], "t3");
    assert_eq!(shell.ok("status")["replans"]["items"][0]["state"], "acknowledged");
    assert_eq!(shell.ok("todo show g t3")["todo"]["status"], "deferred");
    (6..=30).for_each(|step| drop(shell.ok(&format!("todo complete g t{step}"))));
    // One that is done already is told too.
    shell.ok("todo update g t3 --waits-on t1,t2");
    shell.write("result", r#"{"kind": "completed", "summary": "All done"}"#);
    shell.exits(1, r#"turn run g --agent ada --turn 4 --validate 'echo 2 tests fail; false' -- sh -c 'cp result "$VOCABLE_RESULT"'"#);
    shell.exits(1, "turn run g --agent ada --turn 5 -- false");
    shell.ok("quota reset g");

    let text = prompt(&shell, "");
    for words in [
        "Ship",
        "> Answer 1",
        "> Answer 3",
        "> Right\n> # Not a heading",
        "> By a person",
        "> First the steps",
        "> 2 tests fail",
        "All done",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert!(["Wrong", "Answer 2", "host_error", "\n\n\n"].iter().all(|words| !text.contains(words)), "{text}");
    shell.reports("6", json!({ "kind": "progressed" }));
    let it = Envelope::from_json(&shell.envelope()).unwrap();
    let causes: Vec<_> = it.repair_hints.unwrap().iter().map(|hint| hint.cause).collect();
    assert_eq!(
        (it.recovery_kind, causes),
        (Some(RecoveryKind::RepairRequired), vec![FailureCause::HostError, FailureCause::ValidatorFailed])
    );
    assert_eq!(
        (it.waited_on.unwrap().len(), it.answers.unwrap().len(), it.plan.as_deref()),
        (20, 2, Some("First the steps"))
    );
    shell.reports("7", json!({ "kind": "completed" }));
    assert_eq!(
        [&shell.envelope()["recovery_kind"], &shell.envelope()["repair_hints"]],
        [&json!("validated_progress"), &Value::Null]
    );
}

#[test]
fn a_template_is_filled_however_it_was_saved_and_a_bad_one_is_refused_with_its_line() {
    let shell = Shell::with_goal("", 1);
    let template = "Be brief, {{ agent }}.\n{\"a\": {{\"b\": 1}}} {{{todo}}}: {{text}}\n";
    shell.write("plain.md", template);
    shell.write("café notes.md", &format!("\u{feff}{}", template.replace('\n', "\r\n")));
    let plain = prompt(&shell, "--turn 1 --prompt plain.md");
    assert!(
        plain.starts_with("Be brief, ada.\n{\"a\": {{\"b\": 1}}} {t1}: todo 1\n") && plain.contains("# How to report"),
        "{plain}"
    );
    assert_eq!(prompt(&shell, "--turn 1 --prompt 'café notes.md'"), plain);
    assert!(prompt(&shell, "--prompt 'Do {{text}}'").starts_with("Do todo 1\n"));
    shell.write("typo.md", "{{text}}\n\n{{objectiv}}");
    shell.write("idle.md", "Do your best");
    for (file, words) in
        [("typo.md", "line 3 has `{{objectiv}}`"), ("idle.md", "no `{{text}}`"), ("absent.md", "No such file")]
    {
        let output = shell.run(&format!("loop g --agent ada --prompt {file} -- true"));
        assert!(
            output.status == 2 && output.stderr.contains(file) && output.stderr.contains(words),
            "{}",
            output.stderr
        );
    }
}
