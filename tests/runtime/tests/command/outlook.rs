//! The parts of the status that look back at turns, ahead at work, and across goals.

use vocable_runtime::OperationId;

use crate::*;

#[test]
fn each_goal_has_its_last_turns_its_latest_validation_and_what_they_recommend() {
    let shell = Shell::with_goal("", 8);
    shell.looped(0, "--agent ada --max-turns 5 --validate true -- true");
    shell.exits(1, "turn run g --agent ada --turn bad --validate 'echo SECRET; false' -- true");
    shell.reports("last", json!({ "kind": "needs_replan", "summary": "SECRET", "cost_usd": 0.5 }));
    let status = shell.ok("status --all");
    let GoalRuns { runs, latest_validation, recommended_action, .. } =
        GoalRuns::from_json(&status["recent_runs"]["items"][0]).unwrap();
    assert_eq!(runs.iter().map(|run| run.todo.as_str()).collect::<Vec<_>>(), ["t6", "t6", "t5", "t4", "t3"]);
    assert_eq!(
        (runs[0].cost_usd, runs[1].cause, recommended_action),
        (Some(0.5), Some(FailureCause::ValidatorFailed), Disposition::Replan)
    );
    assert_eq!(latest_validation.map(|it| it.status), Some(ValidationStatus::Failed));
    assert!(!status.to_string().contains("SECRET") && !shell.run("status --mermaid").stdout.contains("SECRET"));
    let text = shell.run("status").stdout;
    assert!(["$0.50", "t6   needs_replan by ada", "t6 owed (t9)"].iter().all(|words| text.contains(words)), "{text}");
}

#[test]
fn findings_look_across_goals_and_over_time() {
    let place = Place::new(Kind::Sqlite);
    let (mut runtime, view) = (place.runtime(), place.path("GOAL.md"));
    let mut goal = |name: &str, settings, todo: AddTodo| {
        runtime.create_goal(name, settings).unwrap();
        runtime.apply(name, "add", todo).unwrap();
    };
    ["a", "b"]
        .iter()
        .for_each(|name| goal(name, CreateGoal::new().with_view(view.to_str().unwrap()), AddTodo::new("x")));
    goal("later", CreateGoal::new(), AddTodo::new("x").with_not_before(4_000_000_000_000));
    ["a", "b"].iter().for_each(|name| drop(runtime.begin_turn(name, "ada", "1", None).unwrap()));
    let found = |runtime: &mut Runtime| {
        let findings = runtime.status(None).unwrap().findings.items;
        assert!(!json!(findings).to_string().contains("café"));
        findings.iter().map(|it| format!("{} {}", it.kind, it.goals.join(","))).collect::<Vec<_>>()
    };
    assert_eq!(found(&mut runtime), ["shared_view a,b", "agent_in_several_goals a,b"]);
    runtime.apply("b", "own", UpdateGoal::new().with_view(None)).unwrap();
    place.pass(8 * 24 * 3_600_000);
    runtime.apply("b", "more", AddTodo::new("y")).unwrap();
    assert_eq!(found(&mut runtime), ["stale_goal a"]);
}

#[test]
fn candidates_are_ranked_and_the_graph_keeps_text_as_text() {
    let shell = Shell::with_goal("", 1);
    shell.ok("goal create h");
    let lines = [
        "todo add h urgent --priority p0",
        r#"todo add g 'a"] --> x <b>%%{init}' --waits-on t1 --requires publish:site"#,
        "todo add g slow --monitor false --every 1h",
        "todo poll g",
        "todo add g unpolled --monitor false",
        "gate open g publish:site Live?",
    ];
    lines.iter().for_each(|line| drop(shell.ok(line)));
    let report = shell.runtime().full_status(None).unwrap();
    let backlog: Vec<_> = report.backlog_candidates.items.iter().map(|it| (it.goal_id.as_str(), it.unblocks)).collect();
    assert_eq!(backlog, [("h", 0), ("g", 1)]);
    assert_eq!(report.monitor_candidates.items.iter().map(|it| it.todo.as_str()).collect::<Vec<_>>(), ["t4", "t3"]);
    assert_eq!(json!(report.task_graph.items), json!([{ "goal_id": "g", "todo": "t2", "waits_on": ["t1", "g1"] }]));
    let graph = shell.run("status --mermaid").stdout;
    let label = r#"t2_0["t2 a#34;#93; --#62; x #60;b#62;#37;#37;#123;init#125;"]"#;
    assert!(
        ["flowchart LR", label, "t1_0 --> t2_0", "g1_0 --> t2_0", "t1_1["].iter().all(|it| graph.contains(it)),
        "{graph}"
    );
}

#[test]
fn with_every_part_full_both_forms_keep_their_budgets() {
    let shell = Shell(Place::new(Kind::Sqlite));
    let (mut runtime, text) =
        (shell.runtime(), "Make the importer take files with a byte-order mark, and cover it with a test");
    for (goal, size) in (0..1000).map(|number| (format!("goal-{number}"), if number < 8 { 8 } else { 0 })) {
        runtime
            .create_goal(&goal, CreateGoal::new().with_objective(text).with_max_cost_usd(99.0).with_max_failures(99))
            .unwrap();
        let mut add = |todo: AddTodo| runtime.apply(&goal, OperationId::random(), todo).unwrap().result.id;
        let first = add(AddTodo::new(text));
        for number in 0..size {
            let scope = Scope::new(ScopeKind::Publish, ScopeGranularity::Action, format!("site-{number}"));
            [AddTodo::new(text), AddTodo::new(text), AddTodo::new(text).with_hold(text)]
                .into_iter()
                .for_each(|it| drop(add(it)));
            add(AddTodo::new(text).with_waits_on(vec![first.clone()]).with_requires(vec![scope]));
            add(AddTodo::new(text).with_monitor(Monitor::new("false")));
        }
        for turn in 0..size {
            let result = TurnResult::new(HostResultKind::NeedsReplan).with_cost_usd(1.25);
            runtime.run_turn(&goal, "ada", &format!("loop-{turn:016}"), |_| result).unwrap();
            runtime.begin_turn(&goal, "bo", &turn.to_string(), None).unwrap();
        }
        let hints = runtime.hints(&goal).unwrap();
        hints.iter().take(4).for_each(|hint| drop(runtime.repair(&goal, &hint.id).unwrap()));
    }
    let (one, all, page) = (shell.run("--json status goal-0"), shell.run("--json status"), shell.run("status").stdout);
    println!("{} and {} bytes, {} lines:\n{page}", one.stdout.len(), all.stdout.len(), page.lines().count());
    assert!(one.stdout.len() <= 6000 && all.stdout.len() <= 12_000 && page.lines().count() <= 60);
    for part in ["recent_runs", "replans", "backlog_candidates", "monitor_candidates", "task_graph", "operator_gate"] {
        assert!([&one, &all].iter().all(|it| !items(&it.json()[part]["items"]).is_empty()), "{part}");
        assert_eq!(
            items(&shell.ok(all.json()[part]["more"].as_str().unwrap())[part]["items"]).len(),
            all.json()[part]["total"]
        );
    }
    assert!(page.starts_with("Needs a person") && page.ends_with(" more goals, which --all shows\n"), "{page}");
    assert_eq!(shell.run("status --all").stdout.matches(" is active").count(), 1000);
}
