//! What a process does: it writes a task down, tries it until it has an answer, and takes the next.

use std::time::Duration;

use serde_json::{Value, json};
use vocable_runtime::agent::*;
use vocable_runtime::{Applied, Begun, Error, Request, Result, Runtime, TurnOutcome, Work};

use super::outside::Provider;
use super::world::{chance, fault, pause, pick, world};
use super::{AGENTS, COST_USD, GOAL, LEASE_MS};

#[derive(Clone, Debug)]
pub(super) enum Task {
    Create(CreateGoal),
    Turn(&'static str, String),
    Begin(&'static str, String),
    Renew(&'static str, String),
    Finish(&'static str, String),
    Repair,
    /// Reads the events after the one cursor that all processes share, and the records and the status.
    Watch,
    Operation(String, Change),
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    Add(AddTodo),
    Drop(DropTodo),
    Acquire(AcquireLease),
    Renew(RenewLease),
    Transfer(TransferLease),
    Release(ReleaseLease),
    Complete(CompleteTodo),
    Decide(DecideGate),
    Declare(DeclareCapabilities),
    Void(VoidSpend),
    Update(UpdateGoal),
    Edit(UpdateTodo),
    Ask(OpenGate),
    Cancel(CancelTurn),
    Reopen(ReopenTodo),
    Correct(CorrectSummary),
    Reset,
}

impl Change {
    pub fn apply(&self, runtime: &mut Runtime, id: &str) -> Result<(Value, bool)> {
        fn send<R: Request + Clone>(runtime: &mut Runtime, id: &str, request: &R) -> Result<(Value, bool)> {
            runtime.apply(GOAL, id, request.clone()).map(|Applied { result, replayed, .. }| (json!(result), replayed))
        }
        match self {
            Self::Add(request) => send(runtime, id, request),
            Self::Drop(request) => send(runtime, id, request),
            Self::Acquire(request) => send(runtime, id, request),
            Self::Renew(request) => send(runtime, id, request),
            Self::Transfer(request) => send(runtime, id, request),
            Self::Release(request) => send(runtime, id, request),
            Self::Complete(request) => send(runtime, id, request),
            Self::Decide(request) => send(runtime, id, request),
            Self::Declare(request) => send(runtime, id, request),
            Self::Void(request) => send(runtime, id, request),
            Self::Update(request) => send(runtime, id, request),
            Self::Edit(request) => send(runtime, id, request),
            Self::Ask(request) => send(runtime, id, request),
            Self::Cancel(request) => send(runtime, id, request),
            Self::Reopen(request) => send(runtime, id, request),
            Self::Correct(request) => send(runtime, id, request),
            Self::Reset => send(runtime, id, &ResetFailures::new()),
        }
    }

    fn key(&self) -> Option<String> {
        match self {
            Self::Renew(RenewLease { key, .. }) | Self::Transfer(TransferLease { key, .. }) => Some(key.clone()),
            Self::Release(ReleaseLease { key, .. }) => Some(key.clone()),
            Self::Complete(CompleteTodo { key, .. }) => key.clone(),
            _ => None,
        }
    }
}

pub(super) fn live(process: usize, mut runtime: Runtime) {
    loop {
        // A process that starts again may have forgotten what it was doing.
        let kept = world(|it| it.tasks[process].take()).filter(|_| !fault("forgotten tasks"));
        let task = kept.unwrap_or_else(|| choose(AGENTS[process]));
        world(|it| it.tasks[process] = Some(task.clone()));
        let next = match attempt(&mut runtime, &task) {
            Err(error) if error.outcome().is_some() => Some(task),
            _ if chance(0.1) || fault("lost replies") => Some(task),
            Err(_) => None,
            Ok(next) => next,
        };
        world(|it| it.tasks[process] = next);
        pause();
    }
}

fn some_id(prefix: char, count: usize) -> String {
    format!("{prefix}{}", world(|it| it.rng.usize(count.saturating_sub(3).max(1)..=count.max(1))))
}

fn operation(change: Change) -> Task {
    Task::Operation(format!("op{}", world(|it| it.next_serial())), change)
}

fn some_scope() -> Scope {
    Scope::new(pick(&[ScopeKind::Publish, ScopeKind::Capability]), ScopeGranularity::Action, "docker")
}

/// What a person does to stop work, most often on the todo that was leased last.
fn stop() -> Change {
    let recent = || some_id('t', world(|it| it.judge.count("todo_added")));
    let todo = world(|it| it.judge.last_leased.clone()).filter(|_| chance(0.8)).unwrap_or_else(recent);
    match world(|it| it.rng.usize(..7)) {
        0 => Change::Edit(UpdateTodo::new(todo).with_hold(Some("Stop.".to_owned()))),
        1 => Change::Edit(UpdateTodo::new(todo).with_waits_on(Some(vec![recent()]))),
        2 => Change::Edit(UpdateTodo::new(todo).with_requires(Some(vec![some_scope()]))),
        3 => Change::Ask(OpenGate::new(some_scope(), "Still?")),
        4 => Change::Decide(DecideGate::new(
            some_id('g', world(|it| it.judge.count("gate_opened"))),
            GateVerdict::Refused,
        )),
        5 => Change::Update(UpdateGoal::new().with_status(GoalStatus::Paused)),
        _ => Change::Cancel(CancelTurn::new().with_todo(todo).with_release(chance(0.3))),
    }
}

fn new_todo() -> AddTodo {
    let todo = AddTodo::new(format!("work {}", world(|it| it.next_serial())));
    match world(|it| it.rng.usize(..12)) {
        0 | 1 => todo.with_waits_on(vec![some_id('t', world(|it| it.judge.count("todo_added")))]),
        2 => todo.with_requires(vec![some_scope()]),
        4 if chance(0.15) => todo.with_monitor(Monitor::new(pick(&["exit 0", "exit 1"])).with_every_ms(LEASE_MS)),
        3 => todo.with_not_before(world(|it| it.now) + LEASE_MS),
        _ => todo,
    }
}

fn choose(agent: &'static str) -> Task {
    let count = |event| world(|it| it.judge.count(event));
    if count("goal_created") == 0 {
        let (mode, slots) =
            (pick(&[HandoffMode::HardLease, HandoffMode::HardLease, HandoffMode::SoftClaim]), pick(&[2, 5, 50]));
        let settings = CreateGoal::new().with_lease_ms(LEASE_MS).with_window_ms(1_000_000_000_000).with_max_retries(0);
        let settings = settings.with_max_cost_usd(pick(&[1.0, 100.0, 100.0]));
        return Task::Create(settings.with_handoff_mode(mode).with_slots(slots).with_turn_budget(2));
    }
    let (todo, is_short) = (some_id('t', count("todo_added")), count("todo_added") < count("todo_completed") + 2);
    operation(match world(|it| it.rng.usize(..38)) {
        _ if world(|it| it.judge.stops.is_paused) && chance(0.5) => {
            Change::Update(UpdateGoal::new().with_status(GoalStatus::Active))
        }
        _ if is_short => Change::Add(new_todo()),
        0..=9 => return Task::Turn(agent, format!("turn{}", count("slot_reserved") + pick(&[0, 1, 1]))),
        10..=12 => return Task::Repair,
        13..=15 => Change::Add(new_todo()),
        16..=18 => Change::Acquire(AcquireLease::new(todo, agent).with_take_over(chance(0.2))),
        19 => Change::Drop(DropTodo::new(todo)),
        20 => Change::Decide(DecideGate::new(some_id('g', count("gate_opened")), pick(&GateVerdict::ALL))),
        21 => Change::Declare(DeclareCapabilities::new(agent, vec!["docker".to_owned()])),
        22 => Change::Void(VoidSpend::new(some_id('s', count("slot_spent")))),
        23..=26 => stop(),
        27 | 28 => Change::Edit(UpdateTodo::new(todo).with_hold(None).with_waits_on(None).with_requires(None)),
        29 => Change::Reopen(ReopenTodo::new(todo)),
        30 => Change::Reset,
        31 => Change::Correct(CorrectSummary::new(todo, format!("corrected {}", world(|it| it.next_serial())))),
        32..=35 => return Task::Begin(agent, format!("turn{}", count("slot_reserved") + pick(&[0, 1, 1]))),
        36 => return Task::Watch,
        _ => Change::Update(UpdateGoal::new().with_self_repair_allowed(chance(0.7))),
    })
}

fn host(work: &Work) -> TurnResult {
    use HostResultKind::*;
    pause();
    let run = world(|it| it.next_serial());
    let effect = |place| {
        EffectRequest::new(
            pick(&Provider::ALL).name(),
            json!({ "turn": work.envelope.key, "run": run, "place": place }),
        )
    };
    let effects = (0..pick(&[0, 1, 1, 2])).map(effect).collect();
    match pick(&[Completed, Completed, Completed, Completed, Progressed, Blocked, NeedsReplan, HostFailed]) {
        HostFailed if chance(0.5) => TurnResult::new(HostFailed).with_retry_after_ms(LEASE_MS / 4),
        HostFailed => TurnResult::new(HostFailed),
        Completed if chance(0.2) => TurnResult::new(Completed).with_successor(new_todo()).with_effects(effects),
        Blocked if chance(0.5) => TurnResult::new(Blocked).with_question("Which?").with_effects(effects),
        kind if chance(0.15) => TurnResult::new(kind).with_todos(offspring(run)).with_effects(effects),
        kind => TurnResult::new(kind).with_effects(effects),
    }
    .with_cost_usd(COST_USD)
}

fn offspring(run: u64) -> Vec<NewTodo> {
    let earlier = some_id('t', world(|it| it.judge.count("todo_added")));
    let second =
        NewTodo::new(format!("second of {run}")).with_waits_on(vec!["first".to_owned()]).with_first(chance(0.5));
    vec![second, NewTodo::new(format!("first of {run}")).with_name("first").with_waits_on(vec![earlier])]
}

fn ended(outcome: TurnOutcome) {
    if let TurnOutcome::Settled(settled) = outcome {
        world(|it| it.count(&format!("turns {}", if settled.replayed { "replayed" } else { "settled" })));
        world(|it| it.judge.settled(settled.result));
    }
}

/// It may crash between handling an event and saving its cursor.
pub(super) fn watch(runtime: &mut Runtime) -> Result<()> {
    let events = noted(runtime.events(GOAL, &world(|it| it.judge.books.cursor.clone().unwrap_or("0".to_owned()))))?;
    events.iter().for_each(|event| world(|it| it.judge.books.followed(event)));
    pause();
    events.last().into_iter().for_each(|last| world(|it| it.judge.books.cursor = Some(last.cursor.clone())));
    noted(runtime.turn_records(GOAL, None, 2)).and_then(|_| runtime.status(Some(GOAL))).map(drop)
}

fn noted<T>(result: Result<T>) -> Result<T> {
    result.inspect_err(|error: &Error| {
        world(|it| {
            assert!(
                error.code() != ErrorCode::StoreCorrupt && error.code() != ErrorCode::StoreTruncated,
                "the log broke: {error}"
            );
            it.count(&format!("error {}", error.code()));
        });
    })
}

/// Gives the task that follows from this one.
fn attempt(runtime: &mut Runtime, task: &Task) -> Result<Option<Task>> {
    match task {
        Task::Create(settings) => drop(noted(runtime.create_goal(GOAL, settings.clone()))?),
        Task::Turn(agent, turn) => ended(noted(runtime.run_turn(GOAL, agent, turn, host))?),
        Task::Begin(agent, turn) => {
            match noted(runtime.begin_turn(GOAL, agent, turn, Some(Duration::from_millis(LEASE_MS as u64))))? {
                Begun::Work(_) => {
                    return Ok(Some(pick(&[Task::Renew(agent, turn.clone()), Task::Finish(agent, turn.clone())])));
                }
                Begun::Ended(outcome) => ended(outcome),
            }
        }
        Task::Renew(agent, turn) => {
            return noted(runtime.renew_turn(GOAL, agent, turn)).map(|_| Some(Task::Finish(agent, turn.clone())));
        }
        Task::Finish(agent, turn) => ended(noted(runtime.finish_turn(GOAL, agent, turn, host))?),
        Task::Watch => watch(runtime)?,
        Task::Repair => {
            noted(runtime.poll_monitors(GOAL))?;
            for hint in runtime.hints(GOAL)? {
                if noted(runtime.repair(GOAL, &hint.id))?.result.delta_present {
                    world(|it| it.count(&format!("repairs {}", hint.effective_action)));
                }
            }
        }
        Task::Operation(id, change) => {
            let was_committed = world(|it| {
                it.keys[it.process] = change.key();
                it.log.iter().any(|commit| commit.operation.as_str() == id)
            });
            let answer = noted(change.apply(runtime, id));
            world(|it| it.judge.answered(id, change, was_committed, &answer));
            return Ok(Lease::from_json(&answer?.0).ok().filter(|lease| lease.held).map(use_lease));
        }
    }
    Ok(None)
}

fn use_lease(Lease { todo, key, .. }: Lease) -> Task {
    operation(match pick(&[0, 1, 2, 3, 3]) {
        0 => Change::Renew(RenewLease::new(todo, key)),
        1 => Change::Transfer(TransferLease::new(todo, key, pick(&AGENTS))),
        2 => Change::Release(ReleaseLease::new(todo, key)),
        _ => Change::Complete(CompleteTodo::new(todo).with_key(key)),
    })
}
