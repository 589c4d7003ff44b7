//! Commands, their exit statuses and their refusals.

use crate::*;

#[test]
fn help_fits_a_screen_and_has_an_example() {
    let shell = Shell(Place::new(Kind::Sqlite)).with_stand_ins();
    let help = shell.run("--help").stdout;
    assert!(help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    let examples: Vec<&str> = help.lines().map(str::trim).filter(|line| line.starts_with("vocable-runtime ")).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        assert_eq!(shell.run(&example.replace("make test", "true")).status, 0);
    }
}

#[test]
fn every_change_has_a_dry_run_and_replays() {
    let shell = Shell::with_goal("--view GOAL.md", 4);
    let check = |line: &str| {
        let (before, line) = (shell.ok("audit"), format!("--op '{}' {line}", line.replace([' ', '\''], "_")));
        let (dry, is_unchanged) = (shell.ok(&format!("--dry-run {line}")), shell.ok("audit") == before);
        assert!(dry["dry_run"] == true && is_unchanged, "{line}");
        let (mut first, again) = (shell.ok(&line), shell.ok(&line));
        assert_eq!(first["replayed"].take(), false, "{line}");
        first["replayed"] = true.into();
        assert_eq!(first, again, "{line}");
        first
    };
    assert_eq!(check("goal update g --slots 7 --lease 2m")["goal"]["lease_ms"], 120_000);
    assert_eq!(check("goal update g --clear slots")["goal"]["slots"], Value::Null);
    assert_eq!(check("goal pause g")["goal"]["status"], "paused");
    assert_eq!(check("goal resume g")["goal"]["status"], "active");
    assert_eq!(check("goal declare g docker --agent ada")["capabilities"], json!(["docker"]));
    assert_eq!(check("goal create other --handoff soft_claim")["goal"]["handoff_mode"], "soft_claim");
    assert_eq!(check("goal close other")["goal"]["status"], "done");
    assert_eq!(
        check("todo add g x --requires write:docs/a --not-before 2001-01-01T01:00+01:00")["todo"]["not_before"],
        978_307_200_000_i64
    );
    assert_eq!(check("gate open g write:docs/ 'May we?'")["gate"]["scope"]["granularity"], "area");
    assert_eq!(check("gate approve g g1 --answer yes")["gate"]["status"], "approved");
    assert_eq!(check("todo update g t5 --priority p4 --note ''")["todo"]["status"], "open");
    assert_eq!(check("todo drop g t4")["todo"]["status"], "dropped");
    let key = |reply: Value| reply["lease"]["key"].as_str().unwrap().to_owned();
    let first = key(check("lease acquire g t3 --agent ada"));
    check(&format!("lease renew g t3 --key {first} --lease 1h"));
    let second = key(check(&format!("lease transfer g t3 --key {first} --to bo")));
    assert_eq!(shell.ok("lease list g")["leases"][0]["owner"], "bo");
    assert_eq!(check(&format!("lease release g t3 --key {second}"))["lease"]["held"], false);
    assert_eq!(check("todo complete g t3 --successor next")["todo"]["successor"], "t6");
    assert_eq!(check("todo correct g t3 Better")["todo"]["last_progress"], "Better");
    assert_eq!(check("goal update g --max-cost 2.5 --validate true")["goal"]["max_cost_usd"], 2.5);
    assert_eq!(check("todo reopen g t4")["todo"]["status"], "open");
    check("quota reset g");
    assert_eq!(check("turn run g --agent ada --turn 1 -- sh -c 'echo >> ran'")["recovery_kind"], "validated_progress");
    assert_eq!((shell.lines("ran").len(), &shell.ok("quota list g")["spends"][0]["id"]), (1, &json!("s1")));
    assert_eq!(check("quota void g s1")["quota"]["spent"], 0);
    shell.ok("repair run g --dry-run");
    assert!(!shell.0.path("GOAL.md").exists());
    assert_eq!(check("repair run g 'view#1'")["repair_delta_contract"]["delta_present"], true);
    shell.ok("copy g --to file:backup --dry-run");
    assert!(!shell.0.path("backup").exists());
    check("copy g --to file:backup");
    shell.ok("todo add g more");
    check("copy  g --to file:backup");
    check("copy g --to sqlite:moved.db --migrate");
    assert_eq!(shell.exits(1, "todo add g late")["error_code"], "goal_migrated");
    assert_eq!(
        shell.ok("--store sqlite:moved.db todo list g --all"),
        shell.ok("--store file:backup todo list g --all")
    );
}

#[test]
fn a_refusal_names_all_that_is_missing_and_what_to_run() {
    let shell = Shell::with_goal("", 1);
    let said = shell.exits(1, "todo add g x --waits-on t7,t1,t9");
    assert!(["t7", "t9"].iter().all(|id| said["message"].as_str().unwrap().contains(id)), "{said}");
    shell.ok(said["next"].as_str().unwrap());
    shell.ok("todo add g x --waits-on t1 --hold Legal --requires spend:gpu --evidence Logs");
    let said = shell.run("lease acquire g t2 --agent ada").stderr;
    assert!(
        ["t1", "Legal", "gpu", "Logs", "next: vocable-runtime status g"].iter().all(|it| said.contains(it)),
        "{said}"
    );
    let usage = shell.run("turn run");
    assert!(usage.status == 2 && ["<GOAL>", "--agent", "--turn", "<HOST>"].iter().all(|it| usage.stderr.contains(it)));

    let missing = shell.exits(1, "--store 'sqlite:a b.db' todo add \"it's\" x");
    assert!(missing["error_code"] == "store_missing" && !shell.0.path("a b.db").exists());
    shell.ok(missing["next"].as_str().unwrap());
    assert_eq!(shell.ok("--store 'sqlite:a b.db' goal list")["goals"], json!(["it's"]));
    assert_eq!(shell.exits(2, "--store nonsense status")["error_code"], "store_bad_url");
}

#[test]
fn no_credential_or_terminal_escape_is_printed() {
    let shell = Shell(Place::new(Kind::Postgres));
    let password = shell.0.url.split([':', '@']).nth(2).unwrap();
    let elsewhere = format!("--store '{}&sslmode=prefer'", shell.0.url);
    let lines = [
        "todo list g",
        "goal create g",
        "todo add g '\x1b[2J\nx' --hold '\x1b[2J'",
        "status",
        "todo show g t1",
        "todo -h",
    ];
    for line in lines {
        let Output { stdout, stderr, .. } = shell.run(&format!("{elsewhere} {line}"));
        let said = stdout + &stderr;
        assert!(!said.is_empty() && !said.contains(password) && !said.contains('\x1b'), "{said}");
    }
}

#[test]
fn a_validator_and_a_timeout_fail_a_turn_at_no_cost() {
    let shell = Shell::with_goal("", 1);
    let failed = shell.exits(1, "turn run g --agent a --turn 1 --validate 'echo two tests fail; exit 3' -- true");
    assert_eq!([&failed["result_kind"], &failed["disposition"]], ["validation_failed", "repair"]);
    let slow = "turn run g --agent a --turn 2 --timeout 1 -- sh -c 'cat > told; trap \"\" TERM; sleep 600 & sleep 600'";
    assert_eq!(shell.exits(1, slow)["disposition"], "wait");
    assert!(shell.lines("told")[0].contains("two tests fail"));
    assert_eq!(shell.exits(1, slow)["replayed"], true);
    assert_eq!(
        shell.exits(1, "turn run g --agent a --turn 3 --timeout 1 --validate 'sleep 600' -- true")["result_kind"],
        "validation_failed"
    );
    assert_eq!(shell.ok("quota show g")["spent"], 0);

    let blocked = r#"sh -c 'echo noise; printf "\357\273\277{\"kind\": \"blocked\", \"summary\": \"Ask Bo\"}\r\n" > "$VOCABLE_RESULT"'"#;
    assert_eq!(
        shell.ok(&format!("turn run g --agent a --turn 4 --validate false -- {blocked}"))["recovery_kind"],
        "replan_required"
    );
    let idle = shell.exits(1, "turn run g --agent a --turn 5 -- true");
    assert_eq!((&idle["recovery_kind"], &idle["disposition"]), (&Value::Null, &json!("user_action_required")));
    shell.ok(idle["attention"][0]["recommended_action"].as_str().unwrap());
    assert_eq!(shell.ok("turn run g --agent a --turn 5 --validate 'grep -q todo' -- cat")["disposition"], "terminal");
}

#[test]
fn history_names_each_commits_operation() {
    let shell = Shell::with_goal("", 24);
    shell.ok("todo drop g t1 --op mine");
    let recent = shell.ok("history g");
    assert_eq!((items(&recent["commits"]).len(), &recent["total"]), (20, &json!(26)));
    assert_eq!(recent["commits"][19]["operation"], "mine");
    assert_eq!(items(&shell.ok(recent["more"].as_str().unwrap())["commits"]).len(), 26);
    assert!(shell.run("history g --after 25").stdout.ends_with("t1 was dropped: todo 1 [mine]\n"));
}
