//! Gives each error its exit status, and the command to run next.

use crate::Error;
use crate::agent::{ErrorCode, Failure, StoreOutcome};
use clap::ArgMatches;

use crate::cli::session::{Exit, Reply, Session};

pub fn reply(session: &Session, error: Error, asked: &ArgMatches) -> Reply {
    let next = next(session, &error, asked);
    let mut failure = Failure::from(error);
    failure.next = next;
    of(failure)
}

pub fn of(failure: Failure) -> Reply {
    let could_run = failure.outcome.is_none() && failure.error_code != ErrorCode::LocalFileError;
    let lines = [format!("error[{}]: {}", failure.error_code, failure.message), format!("  help: {}", failure.advice)];
    let lines = lines.into_iter().chain(failure.next.iter().map(|next| format!("  next: {next}")));
    Reply {
        exit: if could_run { Exit::Refused } else { Exit::CouldNotRun },
        is_error: true,
        ..Reply::new(&failure, lines)
    }
}

/// `None` where it is the same command again.
fn next(session: &Session, error: &Error, asked: &ArgMatches) -> Option<String> {
    use ErrorCode::*;
    let path: Vec<_> = std::iter::successors(asked.subcommand(), |(_, inner)| inner.subcommand()).collect();
    let goal = ["goal", "flag"].iter().find_map(|name| path.last()?.1.try_get_one::<String>(name).ok()?);
    let (verb, rest) = match error.code() {
        _ if error.outcome() == Some(StoreOutcome::Ambiguous) => {
            let id = session.operation.as_ref().filter(|_| session.options.op.is_none())?;
            return Some(format!("the same command, with --op {}", id.as_str()));
        }
        InvalidRequest => {
            let words: Vec<&str> = path.iter().map(|(word, _)| *word).collect();
            return Some(format!("vocable-runtime {} --help", words.join(" ")));
        }
        StoreMissing | GoalMissing => ("goal create", ""),
        GoalExists | GoalMigrated => ("goal show", ""),
        OperationReused => ("history", "--all"),
        TodoMissing | TodoClosed | DependencyCycle => ("todo list", "--all"),
        TodoNotOpen | EffectOutcomeUnknown | GoalPaused => ("status", ""),
        QuotaSpent => ("quota show", ""),
        GateMissing | GateClosed | GateExists => ("gate list", ""),
        SpendMissing => ("quota list", ""),
        LeaseHeld | LeaseLost => ("lease list", ""),
        TurnMissing | TurnInProgress | TurnUnsettled | ProviderMissing => ("turn list", ""),
        RepairNotAllowed => ("repair run", "HINT --force"),
        StoreCorrupt | StoreTruncated => ("audit", ""),
        _ => return None,
    };
    Some(session.command(verb, goal.map_or("GOAL", String::as_str), rest))
}
