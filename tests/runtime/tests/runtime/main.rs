//! The runtime, through its public surface and on real stores.

mod copies;
mod damage;
mod effects;
mod gates;
mod hosts;
mod leases;
mod operations;
mod postgres;
mod processes;
mod quota;
mod repairs;
mod simulation;
mod stores;
mod todos;
mod turns;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use vocable_runtime::agent::*;
use vocable_runtime::{OperationId, Request, Result, Runtime};
use vocable_runtime_tests::place::{Kind, Place};

const MINUTE: i64 = 60_000;

/// A store with the goal `g`, and this many todos in it.
fn goal_in(kind: Kind, settings: CreateGoal, todos: usize) -> (Place, Runtime) {
    let place = Place::new(kind);
    let mut runtime = place.runtime();
    runtime.create_goal("g", settings).unwrap();
    (1..=todos).for_each(|number| drop(runtime.must(AddTodo::new(format!("todo {number}")))));
    (place, runtime)
}

fn goal(todos: usize) -> (Place, Runtime) {
    goal_in(Kind::Sqlite, CreateGoal::new(), todos)
}

#[track_caller]
fn code<T: Debug>(result: Result<T>) -> ErrorCode {
    result.unwrap_err().code()
}

/// Ends the process, as far as the runtime can tell.
fn crash() -> ! {
    resume_unwind(Box::new("crash"))
}

#[track_caller]
fn crashes<T>(work: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(work)).err().expect("it did not crash");
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"crash"));
}

fn done() -> TurnResult {
    TurnResult::new(HostResultKind::Completed)
}

/// Short forms for the goal `g` and the agent `ada`.
trait Short {
    fn send<R: Request>(&mut self, request: R) -> Result<R::Output>;
    fn turn(&mut self, id: &str, result: TurnResult) -> Settlement;
    fn todo(&mut self, id: &str) -> Todo;
    fn action(&mut self) -> EffectiveAction;

    #[track_caller]
    fn must<R: Request>(&mut self, request: R) -> R::Output {
        self.send(request).unwrap()
    }
}

impl Short for Runtime {
    fn send<R: Request>(&mut self, request: R) -> Result<R::Output> {
        self.apply("g", OperationId::random(), request).map(|applied| applied.result)
    }

    #[track_caller]
    fn turn(&mut self, id: &str, result: TurnResult) -> Settlement {
        self.run_turn("g", "ada", id, |_| result).unwrap().settled().expect("nothing was selected").result
    }

    fn todo(&mut self, id: &str) -> Todo {
        self.all_todos("g").unwrap().into_iter().find(|todo| todo.id == id).unwrap()
    }

    fn action(&mut self) -> EffectiveAction {
        self.should_run("g", "ada").unwrap().effective_action
    }
}
