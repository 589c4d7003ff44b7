//! One agent's session: who it is, and the turn that it is in.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::agent::{Decision, GoalStatus, Refusal, TurnResult, WaitingOn};
use crate::cli::by_hand::{self, new_id, prompt};
use crate::cli::session::{Reply, Session};
use crate::cli::turn::{self, Question};
use crate::{Begun, Error, Reporting, Result, Template, TurnOutcome};

const PREFIX: &str = "mcp-";

pub(super) struct Desk<'a> {
    pub session: &'a mut Session,
    /// What the client calls itself.
    pub client: Option<String>,
    agent: Option<String>,
    validator: Option<OsString>,
    /// It stays after it has settled, so that a call which is sent again is a replay.
    last: Option<Held>,
}

struct Held {
    who: Question,
    turn: String,
    lease: Duration,
    /// `None` once it needs no more.
    renewed: Option<Instant>,
}

impl<'a> Desk<'a> {
    pub fn new(session: &'a mut Session, agent: Option<String>, validator: Option<OsString>) -> Self {
        // The lines of a reply are what the agent reads.
        session.options.json = false;
        Self { session, client: None, agent, validator, last: None }
    }

    /// Renews the turn's lease if that is due, and says how soon to ask again.
    pub fn keep_alive(&mut self) -> Duration {
        let Some(Held { who, turn, lease, renewed }) = &mut self.last else { return Duration::MAX };
        if renewed.is_some_and(|at| at.elapsed() >= *lease / 3) {
            match self.session.change(|runtime| runtime.renew_turn(&who.goal, &who.agent, turn)) {
                Ok(is_at_work) => *renewed = is_at_work.then(Instant::now),
                Err(error) => renewed.take_if(|_| !error.may_pass()).map_or((), drop),
            }
        }
        if renewed.is_some() { *lease / 10 } else { Duration::MAX }
    }

    /// The goal that is named, or that of the turn at work, or the only one that is not over.
    pub fn goal(&mut self, named: Option<String>) -> Result<String> {
        let at_work = self.last.as_ref().filter(|it| it.renewed.is_some()).map(|it| it.who.goal.clone());
        if let Some(goal) = named.or(at_work) {
            return Ok(goal);
        }
        let runtime = self.session.runtime()?;
        let (all, mut live) = (runtime.goals()?, Vec::new());
        for goal in &all {
            let is_over =
                runtime.goal(goal).is_ok_and(|it| matches!(it.status, GoalStatus::Done | GoalStatus::Migrated));
            live.extend((!is_over).then(|| goal.clone()));
        }
        match (&live[..], &all[..], &self.last) {
            ([], _, Some(last)) => Ok(last.who.goal.clone()),
            ([only], ..) | ([], [only], _) => Ok(only.clone()),
            ([], ..) => Err(Error::refusal(Refusal::GoalMissing, "the store has no goal with work left")),
            (several, ..) => {
                Err(Error::invalid(format!("name a `goal`, such as {}", several[..several.len().min(10)].join(", "))))
            }
        }
    }

    fn who(&mut self, goal: Option<String>) -> Result<Question> {
        let agent = self.agent.clone().or(self.client.clone()).filter(|it| !it.is_empty()).unwrap_or("mcp".to_owned());
        Ok(Question { goal: self.goal(goal)?, agent })
    }

    /// The id of the session's turn, if that has not ended.
    pub fn open_turn(&mut self) -> Result<Option<String>> {
        self.last.as_ref().map_or(Ok(None), |held| held.who.begun(self.session, |id| id == held.turn))
    }

    pub fn begin(&mut self, goal: Option<String>) -> Result<Reply> {
        let (who, earlier) = (self.who(goal)?, self.open_turn()?);
        if let Some(held) = self.last.as_ref().filter(|held| earlier.is_some() && held.who.goal != who.goal) {
            return Err(Error::refusal(
                Refusal::TurnInProgress,
                format!("first finish your turn in `{}`", held.who.goal),
            ));
        }
        let lease = Duration::from_millis(self.session.runtime()?.goal(&who.goal)?.lease_ms as u64);
        let envelope = match who.begin(self.session, earlier.as_deref(), &new_id(PREFIX), Some(lease))? {
            Begun::Work(envelope) => envelope,
            Begun::Ended(outcome) => return self.told(&who.goal, &outcome),
        };
        self.last = Some(Held { who, turn: envelope.turn.clone(), lease, renewed: Some(Instant::now()) });
        let (how, validator) = (Reporting::Tool("finish_turn"), self.validator.as_ref());
        let text = prompt(self.session, &Template::default(), &envelope, validator, &how)?;
        let own = format!("The id of this turn is {}.", envelope.turn);
        Ok(Reply::new(Value::Null, text.lines().map(str::to_owned).chain([String::new(), own])))
    }

    /// A turn is named only if another server has begun it.
    pub fn finish(&mut self, goal: Option<String>, turn: Option<String>, result: TurnResult) -> Result<Reply> {
        let own = self.last.as_ref().filter(|held| turn.as_ref().is_none_or(|turn| *turn == held.turn));
        let own = own.filter(|held| goal.as_ref().is_none_or(|goal| *goal == held.who.goal));
        let (who, turn) = match (own, turn) {
            (Some(held), _) => (held.who.clone(), held.turn.clone()),
            (None, Some(turn)) => (self.who(goal)?, turn),
            (None, None) => {
                return Err(Error::refusal(Refusal::TurnMissing, "this session has begun no turn in that goal"));
            }
        };
        let outcome = who.finish(self.session, &turn, result, self.validator.as_ref())?;
        self.last.iter_mut().filter(|held| held.turn == turn).for_each(|held| held.renewed = None);
        self.told(&who.goal, &outcome)
    }

    /// It names no command, since those that decide a gate or lift a hold are not the agent's to run.
    fn told(&mut self, goal: &str, outcome: &TurnOutcome) -> Result<Reply> {
        let decision = match outcome {
            TurnOutcome::Settled(settlement) => return Ok(by_hand::settled(self.session, goal, settlement)),
            TurnOutcome::Idle(decision) => decision,
        };
        let mut reply = turn::halted(decision);
        if decision.decision != Decision::Finished {
            let items = self.session.runtime()?.status(Some(goal))?.attention_queue.items.into_iter();
            let items = items.filter(|item| item.waiting_on == WaitingOn::UserOrController);
            reply.lines.extend(items.map(|item| format!("  For a person: {}", item.detail)));
        }
        Ok(reply)
    }
}
