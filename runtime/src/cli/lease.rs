//! `lease`

use crate::Result;
use crate::agent::{AcquireLease, Holder, Lease, ReleaseLease, RenewLease, TransferLease};
use clap::{Args, Subcommand};

use crate::cli::session::{Reply, Session};
use crate::cli::text::time;
use crate::cli::values::milliseconds;

#[derive(Subcommand)]
pub enum Command {
    /// Take a todo, and get the key that each later write must show
    Acquire {
        goal: String,
        todo: String,
        #[arg(long, value_name = "NAME")]
        agent: String,
        /// How long it lasts [default: the goal's]
        #[arg(long, value_name = "TIME", value_parser = milliseconds)]
        lease: Option<i64>,
        /// Take a soft claim from its owner
        #[arg(long)]
        take_over: bool,
    },
    /// Keep it for longer
    Renew {
        #[command(flatten)]
        held: Held,
        /// How long it lasts from now [default: as before]
        #[arg(long, value_name = "TIME", value_parser = milliseconds)]
        lease: Option<i64>,
    },
    /// Hand it to another agent, under a new key
    Transfer {
        #[command(flatten)]
        held: Held,
        #[arg(long, value_name = "NAME")]
        to: String,
    },
    /// Let it go
    Release(Held),
    /// List who holds what
    List { goal: String },
}

#[derive(Args)]
pub struct Held {
    goal: String,
    todo: String,
    /// The lease's current key
    #[arg(long)]
    key: String,
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::Acquire { goal, todo, agent, lease, take_over } => {
                let mut request = AcquireLease::new(todo, agent);
                (request.lease_ms, request.take_over) = (lease, take_over.then_some(true));
                session.apply(&goal, request, "lease", line)
            }
            Self::Renew { held: Held { goal, todo, key }, lease } => {
                let mut request = RenewLease::new(todo, key);
                request.lease_ms = lease;
                session.apply(&goal, request, "lease", line)
            }
            Self::Transfer { held: Held { goal, todo, key }, to } => {
                session.apply(&goal, TransferLease::new(todo, key, to), "lease", line)
            }
            Self::Release(Held { goal, todo, key }) => {
                session.apply(&goal, ReleaseLease::new(todo, key), "lease", line)
            }
            Self::List { goal } => {
                let line = |it: &Holder| holding(&it.owner, &it.todo, it.epoch, it.expires_at);
                Ok(Reply::list("leases", &session.runtime()?.holders(&goal)?, line))
            }
        }
    }
}

fn holding(owner: &str, todo: &str, epoch: i64, end: Option<i64>) -> String {
    let end = end.map(|end| format!(" until {}", time(end))).unwrap_or_default();
    format!("{owner} holds {todo}{end}, in epoch {epoch}")
}

fn line(lease: &Lease) -> String {
    match lease.held {
        true => {
            format!("{}, with the key {}", holding(&lease.owner, &lease.todo, lease.epoch, lease.expires_at), lease.key)
        }
        false => format!("The lease of {} on {} has ended.", lease.owner, lease.todo),
    }
}
