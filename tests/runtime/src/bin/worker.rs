//! A real process for the tests to race and kill: `worker URL FOLDER MODE ARGUMENT`.
//!
//! Each run of the host adds a line to `FOLDER/hosts`, and each effect one to `FOLDER/effects`.

use std::fs::{OpenOptions, read_to_string};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use rustix::process::{Signal, getpid, kill_process};
use serde_json::{Value, json};
use vocable_runtime::agent::*;
use vocable_runtime::{EffectCall, EffectError, EffectProvider, Readback, Result, Runtime, TurnOutcome, Work, store};
use vocable_runtime_tests::place::Watched;

fn append(path: &Path, line: &str) {
    let mut file = OpenOptions::new().append(true).create(true).open(path).expect("the file opens");
    file.write_all(format!("{line}\n").as_bytes()).expect("the line is written");
}

fn die() {
    kill_process(getpid(), Signal::KILL).expect("a process may kill itself");
}

/// It takes a repeated key, so that a repeat would show.
struct Ledger {
    path: PathBuf,
    dies: bool,
}

impl EffectProvider for Ledger {
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
        append(&self.path, &format!("{} {}", call.payload, call.key));
        self.dies.then(die);
        Ok(Value::Null)
    }

    fn read_back(&mut self, call: &EffectCall) -> Readback {
        let has_it = read_to_string(&self.path).unwrap_or_default().contains(call.key);
        if has_it { Readback::Committed(Value::Null) } else { Readback::Absent }
    }
}

fn work(url: &str, folder: &Path, mode: &str, argument: &str) -> Result<()> {
    let (mut commits, last) = (0, argument.parse().ok().filter(|_| mode == "die-after-commit"));
    let store = Watched::new(store::open(url)?).after_commit(move || {
        commits += 1;
        (Some(commits) == last).then(die);
    });
    let ledger = Ledger { path: folder.join("effects"), dies: mode == "die-after-effect" };
    let runtime = Runtime::new(Box::new(store)).with_locks(folder.join("locks"), Duration::from_secs(5));
    let mut runtime = runtime.with_provider("ledger", ledger);
    let host = |work: &Work| {
        append(&folder.join("hosts"), &work.envelope.todo.id);
        let effect = EffectRequest::new("ledger", json!(work.envelope.todo.id));
        TurnResult::new(HostResultKind::Completed).with_effects(vec![effect])
    };
    match mode {
        "race" => {
            runtime.create_goal("g", CreateGoal::new())?;
            for todo in 0..80 {
                runtime.apply("g", format!("add-{todo}"), AddTodo::new("work"))?;
            }
            for turn in 0.. {
                match runtime.run_turn("g", "racer", &format!("{argument}-{turn}"), host)? {
                    TurnOutcome::Idle(idle) if idle.decision == Decision::Finished => break,
                    TurnOutcome::Idle(_) => std::thread::sleep(Duration::from_millis(5)),
                    TurnOutcome::Settled(_) => {}
                }
            }
        }
        "fill" => (0..).try_for_each(|todo| {
            runtime
                .apply("g", format!("fill-{todo}"), AddTodo::new("x".repeat(2000)))
                .map(|_| append(&folder.join("added"), ""))
        })?,
        _ => drop(runtime.run_turn("g", "ada", "one", host)?),
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().collect();
    let worked = work(&arguments[1], arguments[2].as_ref(), &arguments[3], &arguments[4]);
    worked
        .inspect_err(|error| println!("{} {:?}: {error}", error.code(), error.outcome()))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
