//! `gate`

use crate::Result;
use crate::agent::{DecideGate, Gate, GateVerdict, OpenGate, Priority, Scope};
use clap::{Args, Subcommand};

use crate::cli::session::{Reply, Session};
use crate::cli::values::{one_of, scope, spelt};

#[derive(Subcommand)]
pub enum Command {
    /// Ask a person, and block the todos that require the scope meanwhile
    #[command(after_help = "Example: vocable-runtime gate open docs publish:site 'May it go live?'")]
    Open {
        goal: String,
        /// KIND:KEY for one action, KIND:KEY/ for an area, or KIND for all
        #[arg(value_parser = scope)]
        scope: Scope,
        question: String,
        /// p0 goes first, and p4 last [default: p0]
        #[arg(long, value_name = "P", value_parser = one_of!(Priority), hide_possible_values = true)]
        priority: Option<Priority>,
        /// The agent that it is asked for
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
        /// The only todos that the answer covers [default: all that require the scope, now or later]
        #[arg(long, value_name = "TODOS", value_delimiter = ',')]
        todos: Option<Vec<String>>,
    },
    /// Release the todos that a gate blocks
    Approve(Answer),
    /// Keep them blocked
    Refuse(Answer),
    /// Take the question back
    Withdraw(Answer),
    /// List the gates that no later one has replaced
    List { goal: String },
}

#[derive(Args)]
pub struct Answer {
    goal: String,
    gate: String,
    /// Your answer or your reason. The turns of its todos are told
    #[arg(long, value_name = "TEXT")]
    answer: Option<String>,
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (verdict, Answer { goal, gate, answer }) = match self {
            Self::Approve(answer) => (GateVerdict::Approved, answer),
            Self::Refuse(answer) => (GateVerdict::Refused, answer),
            Self::Withdraw(answer) => (GateVerdict::Withdrawn, answer),
            Self::Open { goal, scope, question, priority, agent, todos } => {
                let mut request = OpenGate::new(scope, question);
                (request.priority, request.agent, request.todos) = (priority, agent, todos);
                return session.apply(&goal, request, "gate", line);
            }
            Self::List { goal } => return Ok(Reply::list("gates", &session.runtime()?.gates(&goal)?, line)),
        };
        let mut request = DecideGate::new(gate, verdict);
        request.answer = answer;
        session.apply(&goal, request, "gate", line)
    }
}

fn line(gate: &Gate) -> String {
    let answer = gate.answer.as_ref().map(|answer| format!(" ({answer})")).unwrap_or_default();
    let (status, scope) = (gate.status.as_str(), spelt(&gate.scope));
    format!("{:<4} {status:<9} {scope}  {}{answer} (for {})", gate.id, gate.question, gate.coverage())
}
