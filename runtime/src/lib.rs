//! Keeps a long-running agent's goals, todos, leases and quota, and settles each turn so that a crash
//! or a retry at any instant loses nothing and repeats nothing. It calls no model.
//!
//! ```
//! use serde_json::{Value, json};
//! use vocable_runtime::agent::{AddTodo, CreateGoal, Disposition, EffectRequest, HostResultKind, TurnResult};
//! use vocable_runtime::{EffectCall, EffectError, EffectProvider, Runtime};
//!
//! struct Mailer;
//!
//! impl EffectProvider for Mailer {
//!     fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
//!         println!("sending {} under the key {}", call.payload, call.key);
//!         Ok(json!("sent"))
//!     }
//! }
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # std::env::set_current_dir(&folder).unwrap();
//! let mut runtime = Runtime::open("sqlite:state.db")?.with_provider("mail", Mailer);
//! runtime.create_goal("release", CreateGoal::new())?;
//! runtime.apply("release", "add-announcement", AddTodo::new("Announce 1.0"))?;
//!
//! let outcome = runtime.run_turn("release", "ada", "turn-1", |work| {
//!     // Your agent works here, and then says what it did and what should happen outside.
//!     let mail = EffectRequest::new("mail", json!({ "subject": work.envelope.todo.text }));
//!     TurnResult::new(HostResultKind::Completed).with_effects(vec![mail])
//! })?;
//! assert_eq!(outcome.settled().unwrap().result.disposition, Disposition::Terminal);
//!
//! // Run the program again, or kill it anywhere first: there is still one todo, and one mail.
//! let again = runtime.run_turn("release", "ada", "turn-1", |_| unreachable!())?;
//! assert!(again.settled().unwrap().replayed);
//! # Ok::<(), vocable_runtime::Error>(())
//! ```
//!
//! A host runs at least once: again, if a crash came before its result was journalled. A writeback and
//! a spend happen exactly once. So does an effect, as far as its [`EffectProvider`] can say what
//! happened. `Mailer` cannot, so a crash in the middle of its effect stops the turn for a person.
//!
//! Every change goes `operation → domain → store`. The domain does no I/O and reads no clock, and a
//! store knows no domain rule. The crate is for Unix. Its default features are `postgres`, and `cli`
//! for the `vocable-runtime` command.

mod attempt;
mod audit;
mod briefing;
mod by_hand;
#[cfg(feature = "cli")]
pub mod cli;
mod closings;
mod copy;
mod digest;
mod domain;
mod effect;
mod error;
mod events;
mod files;
mod git;
mod heartbeat;
mod host_command;
mod hosting;
mod import;
mod log;
mod monitor;
mod open;
mod operation;
mod operation_id;
mod pace;
mod project;
mod prompt;
mod records;
mod repair;
mod rescue;
mod runtime;
mod status;
pub mod store;
mod supervisor;
mod tail;
mod turn;
mod unicode;
mod view;
mod work;
mod worktree;

/// The vocabularies, decision tables and records of the built-in `agent` registry.
pub mod agent {
    vocable_macros::semantics!(use = "agent", non_exhaustive);
}

pub use domain::Request;
pub use domain::stored::Epoch;
pub use effect::{EffectCall, EffectError, EffectProvider, Readback};
pub use error::{Error, Result};
pub use host_command::{HostCommand, Preset, read_result};
pub use import::Imported;
pub use operation::Applied;
pub use operation_id::OperationId;
pub use pace::{LOOP_PAUSE_MS, loop_turn_id};
pub use prompt::{Reporting, Template, result_schema};
pub use runtime::Runtime;
pub use turn::{Begun, TurnOutcome};
#[doc(hidden)]
pub use unicode::well_formed;
pub use work::Work;
pub use worktree::Worktrees;
