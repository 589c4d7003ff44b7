//! SIGKILL at random instants, with the same command run again each time.

use crate::*;

struct Killer {
    rng: fastrand::Rng,
    /// It follows how long a command takes on this machine, so that about half of all runs are killed.
    latest_micros: u64,
    kills: usize,
}

impl Killer {
    /// Whether the command ended by itself.
    fn run(&mut self, shell: &Shell, line: &str) -> bool {
        let mut child = shell.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(self.rng.u64(..self.latest_micros)));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.code().is_none_or(|code| code == 0),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let has_ended = output.status.success();
        self.kills += usize::from(!has_ended);
        self.latest_micros = if has_ended { self.latest_micros * 7 / 8 } else { self.latest_micros * 10 / 9 };
        has_ended
    }

    fn see_through(&mut self, shell: &Shell, line: &str) {
        while !self.run(shell, line) {}
    }
}

fn survives(kind: Kind) {
    let mut killers =
        [1, 2, 3].map(|seed| Killer { rng: fastrand::Rng::with_seed(seed), latest_micros: 20_000, kills: 0 });
    let [creations, additions, turns] = &mut killers;
    for _ in 0..25 {
        let fresh = Shell(Place::new(kind));
        creations.see_through(&fresh, "goal create g --slots 150");
        assert_eq!(fresh.runtime().audit("g").unwrap().commits, 1);
    }
    let shell = Shell(Place::new(kind));
    creations.see_through(&shell, "goal create g --slots 150");
    let (mut runtime, mut killed_once_settled) = (shell.runtime(), 0);
    for number in 1..=150 {
        additions.see_through(&shell, &format!("todo add g 'todo {number}' --op add-{number}"));
        let turn = format!("turn run g --agent ada --turn {number} -- sh -c 'echo $VOCABLE_TURN_KEY >> hosts'");
        while !turns.run(&shell, &turn) {
            if runtime.quota("g").unwrap().spent == number {
                killed_once_settled += 1;
                break;
            }
        }
        let starts = shell.lines("hosts").len();
        assert_eq!(shell.ok(&turn)["replayed"], true);
        assert_eq!(shell.lines("hosts").len(), starts, "a settled turn started its host");
    }
    let todos = shell.ok("todo list g --all");
    assert_eq!(items(&todos["todos"]).iter().map(|todo| &todo["status"]).collect::<Vec<_>>(), ["done"; 150]);
    let events = [EventKind::TodoAdded, EventKind::TodoCompleted, EventKind::SlotSpent].map(|kind| shell.events(kind));
    assert_eq!((events, &shell.ok("quota show g")["spent"]), ([150; 3], &json!(150)));
    assert_eq!(shell.ok("audit")["ok"], true);
    let (mut keys, kills) = (shell.lines("hosts"), killers.map(|killer| killer.kills));
    println!("{kind:?}: kills {kills:?}, {} host starts, {killed_once_settled} kills after settling", keys.len());
    keys.dedup();
    assert!(keys.len() == 150 && kills.iter().all(|kills| *kills >= 10), "{} keys, {kills:?} kills", keys.len());
}

#[test]
fn on_sqlite_each_of_150_turns_counts_once() {
    survives(Kind::Sqlite);
}

#[test]
fn on_postgres_each_of_150_turns_counts_once() {
    survives(Kind::Postgres);
}
