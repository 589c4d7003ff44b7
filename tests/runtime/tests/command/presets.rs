//! The presets, against stand-ins that print what the real programs do.

use crate::*;

fn turn(preset: &str, behaviour: &str) -> (Shell, Value) {
    let shell = Shell::with_goal("", 0).with_stand_ins();
    shell.ok(&format!("todo add g '{behaviour}'"));
    let settlement = shell.run(&format!("--json turn run g --agent ada --turn 1 --preset {preset}")).json();
    (shell, settlement)
}

#[test]
fn an_agent_that_refuses_is_denied_or_fails_completes_nothing_and_the_cause_is_named() {
    let cases = [
        ("refuses", "validation_failed", "no_result", "no result"),
        ("denied", "validation_failed", "tools_denied", "denied"),
        ("limited", "host_failed", "rate_limited", "imit"),
        ("bad key", "host_broken", "unauthorized", "Invalid API key"),
        ("breaks", "host_failed", "host_error", "It broke"),
    ];
    let cases = ["claude", "codex"].into_iter().flat_map(|preset| cases.map(|case| (preset, case)));
    let sandboxed = ("codex", ("sandboxed", "validation_failed", "tools_denied", "no tool"));
    each(cases.chain([sandboxed]), |(preset, (behaviour, kind, cause, words))| {
        let (shell, it) = turn(preset, behaviour);
        assert_eq!([&it["result_kind"], &it["repair_hint"]["cause"]], [kind, cause], "{preset} {behaviour}: {it}");
        assert!(it["summary"].as_str().unwrap().contains(words), "{it}");
        assert_eq!((shell.statuses().as_str(), &shell.ok("quota show g")["spent"]), ("open", &json!(0)));
        assert_eq!(shell.run("status").stdout.starts_with("Needs a person"), kind == "host_broken");
        assert_eq!(shell.ok("quota show g")["cost_usd"] == 0.25, preset == "claude");
    });
}

#[test]
fn a_run_that_got_over_its_errors_completes_with_its_tokens_and_its_words() {
    for (preset, cost, words) in [("claude", json!(0.25), "Working on it."), ("codex", Value::Null, "make")] {
        let (shell, it) = turn(preset, "work");
        assert_eq!([&it["result_kind"], &it["summary"]], ["completed", "Done"]);
        assert_eq!(
            [&it["usage"]["cost_usd"], &it["usage"]["input_tokens"], &it["usage"]["output_tokens"]],
            [&cost, &json!(1000), &json!(200)]
        );
        let shown = shell.run("turn show g --agent ada --turn 1").stdout;
        assert!(shown.contains(&format!("| {words}\n")) && !shown.contains("\"type\""), "{shown}");
    }
}

#[test]
fn a_rate_limit_rests_one_agent_until_its_time_and_blames_no_todo() {
    let (shell, it) = turn("claude", "limited");
    let rest = it["wait_until"].as_i64().unwrap() - shell.runtime().now().unwrap();
    assert!((7_000_000..=7_200_000).contains(&rest), "{it}");
    assert_eq!(shell.exits(1, "should-run g --agent ada")["wait_until"], it["wait_until"]);
    assert_eq!(shell.ok("should-run g --agent bo")["todo"]["failures"], Value::Null);
    assert!(shell.run("status").stdout.contains("`ada` rests"));
    shell.ok("quota reset g");
    shell.ok("should-run g --agent ada");
}

#[test]
fn a_ceiling_is_passed_on_or_needs_a_price() {
    let shell = Shell::with_goal("--max-cost 0.7 --validate 'make -v'", 5).with_stand_ins();
    assert!(shell.exits(1, "loop g --agent bo --preset codex")["message"].as_str().unwrap().contains("--price"));
    assert_eq!(shell.ok("turn run g --agent bo --turn 1 --preset codex --price 100,1000")["usage"]["cost_usd"], 0.3);
    let output = Output::of(
        shell.command("loop g --agent ada --preset claude -- claude -p --model m").env("ARGUMENTS", "given"),
    );
    assert!(output.status == 1 && output.stdout.contains("cost $0.80, and its ceiling is $0.70"), "{}", output.stdout);
    let given = shell.lines("given").join(" ");
    assert!(
        given.starts_with("-p --model m --allowedTools Bash(make -v) ") && given.ends_with("--max-budget-usd 0.15"),
        "{given}"
    );
    assert_eq!(shell.statuses(), "done done done open open");
    shell.ok("goal update g --clear max-cost");
    shell.looped(0, "--agent bo --preset codex");
}

#[test]
fn a_preset_can_be_a_file_and_a_bad_one_is_refused_with_its_cause() {
    let shell = Shell::with_goal("", 1);
    let rule = &vocable_tests::blocks("docs/coding-agents.md", "json")[0];
    shell.write("own.json", &format!("\u{feff}{{\"command\": [\"cat\", \"lines\"],\r\n\"rules\": [{rule}]}}"));
    shell.write("lines", "no JSON\n{\"type\": \"result\", \"answer\": {\"kind\": \"completed\"}, \"models\": [{\"cost\": 1}, {\"cost\": 2}]}");
    assert_eq!(shell.ok("turn run g --agent ada --turn 1 --preset own.json")["usage"]["cost_usd"], 3.0);
    shell.write("typo.json", "{\"command\": [\"x\"],\n\"rules\": [{\"fail\": true}]}");
    shell.write("path.json", r#"{"command": ["x"], "rules": [{"say": ["text"]}]}"#);
    for (preset, words) in [
        ("typo.json", "line 2"),
        ("path.json", "must start with `/`"),
        ("cluade", "claude, codex"),
        ("claude -- --model m", "whole command"),
    ] {
        let output = shell.run(&format!("loop g --agent ada --preset {preset}"));
        assert!(output.status > 0 && output.stderr.contains(words), "{}", output.stderr);
    }
}
