//! `goal`

use crate::Result;
use crate::agent::{CreateGoal, DeclareCapabilities, Goal, GoalStatus, HandoffMode, UpdateGoal};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::cli::session::{Reply, Session};
use crate::cli::text::{self, duration, fields};
use crate::cli::values::{dollars, milliseconds, one_of, patch};

#[derive(Subcommand)]
pub enum Command {
    /// Create a goal, and the store if there is none. Running it again is a replay
    #[command(after_help = "Example: vocable-runtime goal create docs --slots 20 --view GOAL.md")]
    Create {
        goal: String,
        #[command(flatten)]
        settings: Settings,
        /// Whether a lease expires [default: hard_lease]
        #[arg(long, value_name = "MODE", value_parser = one_of!(HandoffMode))]
        handoff: Option<HandoffMode>,
    },
    /// Change a goal's settings
    Update {
        goal: String,
        #[command(flatten)]
        settings: Settings,
        /// Remove a setting
        #[arg(long, value_name = "SETTING", value_delimiter = ',', value_parser = ["objective", "slots", "max-failures", "max-cost", "validate", "view"])]
        clear: Vec<String>,
    },
    /// Let no turn begin, no effect run and no agent complete a todo
    Pause { goal: String },
    /// Let the work go on
    Resume { goal: String },
    /// Mark a goal that has no todos left as done
    Close { goal: String },
    /// Replace the list of what an agent can do
    Declare {
        goal: String,
        capabilities: Vec<String>,
        #[arg(long, value_name = "NAME")]
        agent: String,
    },
    /// Show a goal's settings
    Show { goal: String },
    /// List the store's goals
    List,
}

#[derive(Args)]
pub struct Settings {
    /// What it is for. Each host is told
    #[arg(long, value_name = "TEXT")]
    objective: Option<String>,
    /// A shell command that must pass before any turn's work counts
    #[arg(long, value_name = "COMMAND")]
    validate: Option<String>,
    /// Begin no turn once the hosts have cost this much in all [default: no ceiling]
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    /// How many turns may be spent in a window [default: no limit]
    #[arg(long, value_name = "N")]
    slots: Option<i64>,
    /// The quota's rolling window [default: 1d]
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    window: Option<i64>,
    /// How long a lease lasts unless it is renewed [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    lease: Option<i64>,
    /// Turns on a todo before it is planned anew [default: 20]
    #[arg(long, value_name = "N")]
    turn_budget: Option<i64>,
    /// Retries of a failing todo [default: 3]
    #[arg(long, value_name = "N")]
    max_retries: Option<i64>,
    /// Failed turns before a person is needed [default: as many as the slots, or else 10 in a row]
    #[arg(long, value_name = "N")]
    max_failures: Option<i64>,
    /// How long a host may work [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    timeout: Option<i64>,
    /// Whether repairs run without a person [default: true]
    #[arg(long, value_name = "BOOL", hide_possible_values = true)]
    self_repair: Option<bool>,
    /// Keep a Markdown view in this file
    #[arg(long, value_name = "FILE")]
    view: Option<String>,
}

impl Settings {
    fn creation(self, handoff: Option<HandoffMode>) -> CreateGoal {
        let mut it = CreateGoal::new();
        (it.objective, it.slots, it.view, it.handoff_mode) = (self.objective, self.slots, self.view, handoff);
        (it.window_ms, it.lease_ms, it.self_repair_allowed) = (self.window, self.lease, self.self_repair);
        (it.turn_budget, it.max_retries) = (self.turn_budget, self.max_retries);
        (it.max_failures, it.timeout_ms) = (self.max_failures, self.timeout);
        (it.max_cost_usd, it.validator) = (self.max_cost, self.validate);
        it
    }

    fn update(self, cleared: &[String]) -> UpdateGoal {
        let mut it = UpdateGoal::new();
        (it.max_failures, it.timeout_ms) = (patch("max-failures", self.max_failures, cleared), self.timeout);
        it.max_cost_usd = patch("max-cost", self.max_cost, cleared);
        it.validator = patch("validate", self.validate, cleared);
        it.objective = patch("objective", self.objective, cleared);
        (it.slots, it.view) = (patch("slots", self.slots, cleared), patch("view", self.view, cleared));
        (it.window_ms, it.lease_ms, it.self_repair_allowed) = (self.window, self.lease, self.self_repair);
        (it.turn_budget, it.max_retries) = (self.turn_budget, self.max_retries);
        it
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (goal, update) = match self {
            Self::Update { goal, settings, clear } => (goal, settings.update(&clear)),
            Self::Pause { goal } => (goal, UpdateGoal::new().with_status(GoalStatus::Paused)),
            Self::Resume { goal } => (goal, UpdateGoal::new().with_status(GoalStatus::Active)),
            Self::Close { goal } => (goal, UpdateGoal::new().with_status(GoalStatus::Done)),
            Self::Create { goal, settings, handoff } => return create(session, &goal, settings.creation(handoff)),
            Self::Declare { goal, capabilities, agent } => {
                let list = if capabilities.is_empty() { "none".to_owned() } else { capabilities.join(", ") };
                let request = DeclareCapabilities::new(&agent, capabilities.clone());
                let mut reply =
                    session.apply(&goal, request, "capabilities", |()| format!("Capabilities of {agent}: {list}"))?;
                reply.json["capabilities"] = json!(capabilities);
                return Ok(reply);
            }
            Self::Show { goal } => return session.runtime()?.goal(&goal).map(shown),
            Self::List => return Ok(Reply::list("goals", &session.runtime()?.goals()?, String::clone)),
        };
        session.apply(&goal, update, "goal", |goal| format!("Updated the goal {}, which is {}.", goal.id, goal.status))
    }
}

fn create(session: &mut Session, goal: &str, settings: CreateGoal) -> Result<Reply> {
    let created = session.create_goal(goal, settings)?;
    let mut reply = session.applied("goal", &created, format!("Created the goal {goal}."));
    if !created.replayed && !session.options.dry_run {
        reply.lines.push(format!("  next: {}", session.command("todo add", goal, "TEXT")));
    }
    Ok(reply)
}

fn shown(goal: Goal) -> Reply {
    let settings = fields([
        ("objective", goal.objective.clone()),
        ("validate", goal.validator.clone()),
        ("max-cost", goal.max_cost_usd.map(text::dollars)),
        ("slots", Some(goal.slots.map_or("no limit".to_owned(), |slots| slots.to_string()))),
        ("window", Some(duration(goal.window_ms))),
        ("lease", Some(duration(goal.lease_ms))),
        ("handoff", Some(goal.handoff_mode.to_string())),
        ("turn-budget", Some(goal.turn_budget.to_string())),
        ("max-retries", Some(goal.max_retries.to_string())),
        ("max-failures", goal.max_failures.map(|most| most.to_string())),
        ("timeout", Some(duration(goal.timeout()))),
        ("self-repair", Some(goal.self_repair_allowed.to_string())),
        ("view", goal.view.clone()),
    ]);
    Reply::new(json!({ "goal": goal }), [format!("{} is {}.", goal.id, goal.status)].into_iter().chain(settings))
}
