//! `vocable check --watch`.

use std::io::{IsTerminal, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use vocable_analysis::Run;

use crate::commands::{Check, Options, Outcome};
use crate::failure::Failure;
use crate::live::{Change, Lane, Live};
use crate::output;

/// An editor's save and a change of branch each come as many changes.
const QUIET: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[3J\x1b[H";

enum Event {
    Changed(Change),
    /// With the number of changes that came before it.
    Checked(usize, Outcome),
}

/// It goes on until the process is ended, or nothing reads its output.
pub fn run(check: &Check, options: &Options) -> Result<(), Failure> {
    let ((sender, events), lane, mut live) = (mpsc::channel(), Lane::new()?, Live::new(options)?);
    let changes = sender.clone();
    live.watch(move |change| drop(changes.send(Event::Changed(change))))?;
    let (mut due, mut running, mut changes) = (Some(Instant::now()), Run::default(), 0);
    loop {
        match crate::live::next(&events, due) {
            None => {
                let (check, sender) = (check.clone(), sender.clone());
                let done = move |outcome: Option<Outcome>| {
                    outcome.into_iter().for_each(|it| drop(sender.send(Event::Checked(changes, it))));
                };
                (due, running) =
                    (None, lane.start(live.state(), move |it| check.run(&it.options, &mut it.session), done));
            }
            Some(Event::Changed(change)) => {
                if live.follow(change)? {
                    running.stop();
                    (due, changes) = (Some(Instant::now() + QUIET), changes + 1);
                }
            }
            Some(Event::Checked(before, outcome)) if before == changes => {
                live.watch_what_was_read()?;
                if !show(outcome, options)? {
                    return Ok(());
                }
            }
            Some(Event::Checked(..)) => {}
        }
    }
}

/// Gives whether anything still reads the output.
fn show(outcome: Outcome, options: &Options) -> Result<bool, Failure> {
    if std::io::stdout().is_terminal() {
        print!("{CLEAR_SCREEN}");
        std::io::stdout().flush()?;
    }
    let text = outcome.map(|it| it.0).inspect_err(|it| output::complain(it, options.format)).unwrap_or_default();
    let is_read = output::print(&text)?;
    writeln!(std::io::stderr(), "Watching for changes.")?;
    Ok(is_read)
}
