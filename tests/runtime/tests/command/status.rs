//! The status, as it is really printed.

use vocable_runtime::OperationId;
use vocable_runtime_tests::place::KINDS;

use crate::*;

const TEXT: &str = "Make the importer take files with a byte-order mark, and cover it with a test that fails first";
const QUESTION: &str =
    "May the release go to the public index? It cannot be taken back, and the notes are not reviewed yet.";

/// A goal with this many todos, of which `turns` were completed in turns. Half of the rest wait.
fn fill(shell: &Shell, goal: &str, todos: usize, turns: usize) {
    let mut runtime = shell.runtime();
    runtime
        .create_goal(
            goal,
            CreateGoal::new().with_objective(TEXT).with_slots(5000).with_view(shell.0.path("view").to_str().unwrap()),
        )
        .unwrap();
    let scope =
        |number: usize| Scope::new(ScopeKind::Publish, ScopeGranularity::Action, format!("index-{}", number % 40));
    for number in 0..todos {
        let todo = match AddTodo::new(TEXT) {
            todo if number < turns => todo,
            todo if number % 10 == 0 => todo.with_requires(vec![scope(number)]),
            todo if number % 10 == 1 => todo.with_hold(QUESTION).with_priority(Priority::P2),
            todo if number % 10 == 2 => todo.with_evidence("A green build"),
            todo if number % 10 == 3 => todo.with_not_before(4_000_000_000_000),
            todo if number % 10 == 4 => todo.with_role(TodoRole::User),
            todo => todo,
        };
        runtime.apply(goal, OperationId::random(), todo).unwrap();
    }
    for turn in 0..turns {
        runtime.run_turn(goal, "ada", &turn.to_string(), |_| TurnResult::new(HostResultKind::Completed)).unwrap();
    }
    for number in [0, 10, 20] {
        runtime.apply(goal, OperationId::random(), OpenGate::new(scope(number), QUESTION)).unwrap();
    }
    for todo in runtime.todos(goal).unwrap().iter().rev().filter(|todo| todo.status == TodoStatus::Open).take(todos / 9)
    {
        runtime.apply(goal, OperationId::random(), AcquireLease::new(&todo.id, "bo").with_lease_ms(3_600_000)).unwrap();
    }
}

fn printed(shell: &Shell, line: &str) -> (usize, StatusReport) {
    let output = shell.run(&format!("--json {}", line.trim_start_matches("vocable-runtime ")));
    assert!(!output.stdout.contains("café store"), "it holds a local path");
    (output.stdout.len(), StatusReport::from_json(&output.json()).unwrap())
}

#[track_caller]
fn adds_up(it: &AttentionQueue) {
    let watching = it.watching_external_evidence + it.watching_monitor;
    assert_eq!(it.needs_user_or_controller + it.needs_controller + it.needs_agent + watching, it.item_count);
}

#[test]
fn it_keeps_to_its_budget_and_keeps_what_a_decision_needs() {
    let size = |todos, turns| {
        let shell = Shell(Place::new(Kind::Sqlite));
        fill(&shell, "g", todos, turns);
        let (bytes, report) = printed(&shell, "status");
        let (channel, queue) = (&report.goal_channel_projection.items[0], &report.attention_queue);
        let next = shell.runtime().should_run("g", "ada").unwrap().todo.map(|todo| todo.id);
        assert_eq!((report.ok, channel.decision, &channel.todo), (true, Decision::Run, &next));
        assert_eq!(channel.running.total + channel.ready.total + channel.waiting.total, (todos - turns) as i64);
        assert_eq!((report.quota.items[0].spent, report.runtime_summaries.items[0].done), (turns as i64, turns as i64));
        assert_eq!((report.operator_gate.total, report.operator_gate.items[0].gate.question.as_str()), (3, QUESTION));
        assert!(queue.items[0].detail.ends_with(QUESTION) && !report.handoff_readiness.items[0].ready);
        assert!(channel.waiting.items[0].conditions.is_some() && channel.running.items[0].holder.is_some());
        adds_up(queue);

        assert!(!queue.complete && !report.goal_channel_projection.complete && report.quota.complete);
        let (_, whole) = printed(&shell, queue.more.as_ref().unwrap());
        assert_eq!(whole.attention_queue.items.len() as i64, queue.item_count);
        assert_eq!(whole.attention_queue.items[..queue.items.len()], queue.items);
        assert_eq!(items(&shell.ok(channel.ready.more.as_ref().unwrap())["todos"]).len(), todos - turns);
        assert!(shell.run("status").stdout.lines().count() <= 45);
        bytes
    };
    let (small, large) = (size(36, 6), size(10_000, 1000));
    println!("{small} and {large} bytes");
    assert!(small <= 6000 && large <= 2 * small, "{small} and {large} bytes");
}

#[test]
fn many_goals_keep_to_a_budget_with_the_most_urgent_first() {
    let shell = Shell::with_goal("", 1);
    (0..30).for_each(|goal| fill(&shell, &format!("goal {goal}"), 36, 6));
    let (bytes, report) = printed(&shell, "status");
    assert!(bytes <= 12_000, "{bytes} bytes");
    assert_eq!((report.runtime_summaries.total, report.runtime_summaries.items[0].goal_id.as_str()), (31, "goal 0"));
    assert_eq!(printed(&shell, "status --goal g").1.runtime_summaries.total, 1);
}

#[test]
fn the_queue_is_in_order_and_its_commands_empty_it() {
    let shell = Shell::with_goal("--self-repair false", 1);
    shell.exits(1, "turn run g --agent ada --turn 1 -- false");
    let flags = [
        "--not-before 2099-01-01T00:00Z",
        "--evidence e",
        "--role user",
        "--hold h --priority p3",
        "--hold h",
        "--requires read:x",
    ];
    flags.iter().for_each(|flags| drop(shell.ok(&format!("todo add g x {flags}"))));
    let queue = || printed(&shell, "status --all").1.attention_queue;
    let statuses =
        |queue: AttentionQueue| queue.items.iter().map(|item| item.status.as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(
        statuses(queue()),
        "repair_stuck todo_blocked todo_blocked todo_failing user_todo awaiting_evidence backlog awaiting_time"
    );
    assert!(queue().items[1].detail.starts_with("t6") && queue().needs_user_or_controller == 4);
    adds_up(&queue());
    for _ in 0..2 {
        let items = queue().items.into_iter().filter(|item| item.status != AttentionStatus::Backlog);
        items.for_each(|item| drop(shell.ok(&item.recommended_action)));
    }
    assert_eq!(statuses(queue()), "todo_failing backlog awaiting_time");
    assert!(shell.run("status").stdout.starts_with("Nothing needs a person."));
    shell.ok("goal update g --slots 0");
    assert!(statuses(queue()).contains("quota_closed"));
    shell.ok("goal pause g");
    assert_eq!(statuses(queue()), "todo_failing goal_paused awaiting_time");
}

#[test]
fn a_corrupt_goal_is_reported_and_the_others_are_served() {
    for kind in KINDS {
        let shell = Shell(Place::new(kind));
        for line in [
            "goal create good",
            "todo add good fine --hold 'Ask Bo'",
            "goal create 'so bad'",
            "todo add 'so bad' target",
        ] {
            shell.ok(line);
        }
        let sql = "UPDATE $commits SET body = replace(body, 'target', 'tarXet')";
        match kind {
            Kind::Sqlite => shell.0.sqlite().execute_batch(&sql.replace('$', "")).unwrap(),
            Kind::Postgres => shell.0.postgres().batch_execute(&sql.replace('$', "vocable_")).unwrap(),
            Kind::File => std::fs::write(shell.0.path("store/so%20bad.jsonl"), "nonsense\nnonsense\n").unwrap(),
        }
        shell.exits(1, "status");
        let (_, report) = printed(&shell, "status");
        assert_eq!(
            (report.ok, report.contract.items),
            (false, vec![GoalFault::new("so bad", ErrorCode::StoreCorrupt)])
        );
        let [first, second] = &report.attention_queue.items[..] else { panic!("{:?}", report.attention_queue) };
        assert_eq!([first.status, second.status], [AttentionStatus::ContractCheckFailed, AttentionStatus::TodoBlocked]);
        assert_eq!((report.runtime_summaries.items[0].blocked, report.runtime_summaries.complete), (1, false));
        assert_eq!(shell.exits(1, &first.recommended_action)["goals"][0]["failure"]["error_code"], "store_corrupt");
        assert_eq!(shell.exits(1, "audit")["goals"][0]["commits"], 2);
        assert_eq!(shell.ok("status --goal good")["ok"], true);
        let text = shell.run("status").stdout;
        assert!(text.contains("so bad: the goal cannot be read") && text.contains("good is active"), "{text}");
    }
}
