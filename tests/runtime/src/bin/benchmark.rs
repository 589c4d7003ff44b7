//! `benchmark PYTHON [PART]` prints the runtime's speed on SQLite as ratios. `PYTHON` must have `dbos` installed.
//!
//! The two sides of a ratio take turns, so that both see the same disk and load.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use vocable_runtime::agent::{AddTodo, CreateGoal, EffectRequest, HostResultKind, TurnResult, UpdateGoal, UpdateTodo};
use vocable_runtime::{EffectCall, EffectError, EffectProvider, HostCommand, OperationId, Runtime};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 7;
/// A whole number of checkpoint intervals for each goal here, so that every round pays for its checkpoints.
const COMMITS: u32 = 2048;
const TURNS: u32 = 400;

struct Instantly;

impl EffectProvider for Instantly {
    fn run(&mut self, _call: &EffectCall) -> std::result::Result<Value, EffectError> {
        Ok(Value::Null)
    }
}

fn open(path: &Path) -> Result<Runtime> {
    Ok(Runtime::open(&format!("sqlite:{}", path.display()))?.with_provider("instantly", Instantly))
}

fn add(runtime: &mut Runtime) -> Result {
    runtime.apply("g", OperationId::random(), AddTodo::new("Make the importer take files with a byte-order mark"))?;
    Ok(())
}

fn edit(runtime: &mut Runtime) -> Result {
    let id = OperationId::random();
    let note = Some(id.as_str().to_owned());
    runtime.apply("g", id, UpdateTodo::new("t1").with_note(note))?;
    Ok(())
}

fn goal(path: &Path, todos: usize, commits: usize) -> Result<Runtime> {
    let mut runtime = open(path)?;
    runtime.create_goal("g", CreateGoal::new())?;
    (0..todos).try_for_each(|_| add(&mut runtime))?;
    (todos + 1..commits).try_for_each(|_| edit(&mut runtime))?;
    Ok(runtime)
}

/// The mean, in seconds.
fn time(count: u32, mut work: impl FnMut() -> Result) -> Result<f64> {
    let start = Instant::now();
    (0..count).try_for_each(|_| work())?;
    Ok(start.elapsed().as_secs_f64() / f64::from(count))
}

/// Prints the medians of two sides' times, and of the second's over the first's.
fn compare(sides: [&str; 2], mut round: impl FnMut() -> Result<[f64; 2]>) -> Result {
    let rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    let sorted = |of: &dyn Fn(&[f64; 2]) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    for (side, name) in sides.iter().enumerate() {
        let seconds = sorted(&|round| round[side])[ROUNDS / 2];
        println!("{name:<40} {:>7.0} µs {:>7.0} a second", seconds * 1e6, 1.0 / seconds);
    }
    let ratios = sorted(&|[first, second]| second / first);
    println!("ratio of times: {:.2} (rounds from {:.2} to {:.2})\n", ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1]);
    Ok(())
}

fn commits(folder: &Path) -> Result {
    let raw = rusqlite::Connection::open(folder.join("raw.db"))?;
    raw.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         CREATE TABLE rows (id INTEGER PRIMARY KEY, body TEXT)",
    )?;
    let mut insert = raw.prepare("INSERT INTO rows (body) VALUES ('one row')")?;
    let (mut small, mut large) = (goal(&folder.join("small.db"), 36, 0)?, goal(&folder.join("large.db"), 10_000, 0)?);
    compare(["raw one-row commit", "commit with 36 todos"], || {
        Ok([time(COMMITS, || Ok(insert.execute([]).map(drop)?))?, time(COMMITS, || edit(&mut small))?])
    })?;
    compare(["commit with 36 todos", "commit with 10,000 todos"], || {
        Ok([time(COMMITS, || edit(&mut small))?, time(COMMITS, || edit(&mut large))?])
    })
}

fn openings(folder: &Path) -> Result {
    let paths = ["young.db", "old.db"].map(|name| folder.join(name));
    drop([goal(&paths[0], 36, 1000)?, goal(&paths[1], 36, 100_000)?]);
    // The cost depends on the distance to the last checkpoint, so each distance is measured.
    let opening = |path| {
        let at_next_distance = || {
            edit(&mut open(path)?)?;
            time(8, || Ok(open(path)?.todos("g").map(drop)?))
        };
        Ok::<_, Box<dyn std::error::Error>>(
            std::iter::repeat_with(at_next_distance).take(16).sum::<Result<f64>>()? / 16.0,
        )
    };
    compare(["opening after 1,000 commits", "opening after 100,000 commits"], || {
        Ok([opening(&paths[0])?, opening(&paths[1])?])
    })
}

/// Each turn pays for adding its todo too, as a workflow pays for being started.
fn turns(folder: &Path, python: &str) -> Result {
    let mut runtime = goal(&folder.join("turns.db"), 36, 0)?;
    let effects = vec![EffectRequest::new("instantly", Value::Null)];
    let result = TurnResult::new(HostResultKind::Completed).with_effects(effects);
    let mut turn = || {
        add(&mut runtime)?;
        let outcome = runtime.run_turn("g", "ada", OperationId::random().as_str(), |_| result.clone())?;
        Ok(outcome.settled().map(drop).ok_or("the turn was idle")?)
    };
    let workflow = || -> Result<f64> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/workflows.py");
        let output = Command::new(python).arg(script).arg(folder.join("dbos.db")).arg(TURNS.to_string()).output()?;
        Ok(str::from_utf8(&output.stdout)?
            .trim()
            .parse()
            .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?)
    };
    compare(["todo, and its turn with one effect", "DBOS workflow of three steps"], || {
        Ok([time(TURNS, &mut turn)?, workflow()?])
    })
}

/// Each turn is followed by its repairs, as in `loop`. Its host takes no time, so the view's share is at its largest.
fn views(folder: &Path) -> Result {
    let plan: String =
        (0..100_000).map(|it| format!("- Make importer {it} take files with a byte-order mark\n")).collect();
    let large = |name: &str, view: Option<&Path>| -> Result<Runtime> {
        let mut runtime = goal(&folder.join(name), 0, 0)?;
        let view = view.map(|path| path.display().to_string());
        runtime.apply("g", "view", UpdateGoal::new().with_view(view))?;
        runtime.import_todos("g", "plan", "plan.md", &plan)?;
        Ok(runtime)
    };
    let (mut plain, mut viewed) = (large("plain.db", None)?, large("viewed.db", Some(&folder.join("GOAL.md")))?);
    for (host, is_command) in [("function", false), ("command", true)] {
        let turn = |runtime: &mut Runtime| -> Result {
            let outcome = runtime.run_turn("g", "ada", OperationId::random().as_str(), |work| match is_command {
                true => HostCommand::new(Command::new("true")).run(work),
                false => TurnResult::new(HostResultKind::Completed),
            })?;
            outcome.settled().ok_or("the turn was idle")?;
            Ok(runtime.hints("g")?.iter().try_for_each(|hint| runtime.repair("g", &hint.id).map(drop))?)
        };
        compare([&format!("turn of a {host} with 100,000 todos"), "the same with a view"], || {
            Ok([time(TURNS, || turn(&mut plain))?, time(TURNS, || turn(&mut viewed))?])
        })?;
    }
    Ok(())
}

fn main() -> Result {
    let python = std::env::args().nth(1).ok_or("usage: benchmark PYTHON [commits|turns|views|openings]")?;
    let is_wanted = |part: &str| std::env::args().nth(2).is_none_or(|only| only == part);
    // The usual temporary folder may be in memory, where a sync costs nothing.
    let folder = tempfile::tempdir_in(".")?;
    let path = folder.path().canonicalize()?;
    let parts: [(&str, &dyn Fn() -> Result); 4] = [
        ("commits", &|| commits(&path)),
        ("turns", &|| turns(&path, &python)),
        ("views", &|| views(&path)),
        ("openings", &|| openings(&path)),
    ];
    parts.into_iter().filter(|(part, _)| is_wanted(part)).try_for_each(|(_, run)| run())
}
