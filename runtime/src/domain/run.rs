//! The runs of a turn's host, what they cost, and the last few turns that status shows.

use super::state::State;
use super::stored::{Change, Turn};
use super::{Draft, all, check_amount, turn};
use crate::agent::{EventKind, HostRun, RunBrief, Settlement, TurnResult, Usage, Validation};
use crate::{Error, Result};

const RECENT_TURNS: i64 = 5;
const MICROS: f64 = 1e6;
const MAX_COST_USD: f64 = 1e9;

pub(super) fn check_cost(field: &str, cost: Option<f64>) -> Result<()> {
    match cost.filter(|cost| !(0.0..=MAX_COST_USD).contains(cost)) {
        Some(cost) => Err(Error::invalid(format!("`{field}` is {cost:?}, and must be from 0 to {MAX_COST_USD}"))),
        None => Ok(()),
    }
}

fn micros(dollars: f64) -> i64 {
    (dollars * MICROS).round() as i64
}

impl TurnResult {
    pub(crate) fn usage(&self) -> Usage {
        Usage { cost_usd: self.cost_usd, input_tokens: self.input_tokens, output_tokens: self.output_tokens }
    }
}

impl Usage {
    pub(crate) fn check(&self) -> Result<()> {
        all([
            check_cost("cost_usd", self.cost_usd),
            check_amount("input_tokens", self.input_tokens.unwrap_or(0), 0),
            check_amount("output_tokens", self.output_tokens.unwrap_or(0), 0),
        ])
    }

    /// The parts that can be true, if any.
    pub(crate) fn sound(&self) -> Option<Self> {
        let tokens = |count: Option<i64>| count.filter(|count| check_amount("", *count, 0).is_ok());
        let cost_usd = self.cost_usd.filter(|cost| check_cost("", Some(*cost)).is_ok());
        let sound =
            Self { cost_usd, input_tokens: tokens(self.input_tokens), output_tokens: tokens(self.output_tokens) };
        Some(sound).filter(|it| *it != Self::new())
    }
}

/// `None` unless some run has said what it used.
pub(crate) fn total(runs: &[HostRun]) -> Option<Usage> {
    let sum = |part: fn(&Usage) -> Option<i64>| {
        runs.iter().filter_map(|run| part(run.usage.as_ref()?)).reduce(|sum, next| sum + next)
    };
    let cost_usd = sum(|it| it.cost_usd.map(micros)).map(|cost| cost as f64 / MICROS);
    let total = Usage { cost_usd, input_tokens: sum(|it| it.input_tokens), output_tokens: sum(|it| it.output_tokens) };
    Some(total).filter(|it| *it != Usage::new())
}

pub(super) fn cost(state: &State) -> Option<f64> {
    (state.counters.cost > 0).then(|| state.counters.cost as f64 / MICROS)
}

pub(super) fn has_reached_ceiling(state: &State) -> bool {
    state.goal().max_cost_usd.is_some_and(|most| state.counters.cost >= micros(most))
}

/// Notes that the last run has ended, unless its charge has done so.
pub(super) fn end(turn: &mut Turn, now: i64) {
    turn.runs.last_mut().into_iter().for_each(|run| _ = run.ended_at.get_or_insert(now));
}

/// The money is gone whatever becomes of the turn. So this needs no lease, and no turn either.
pub(crate) fn charge(draft: &mut Draft, key: &str, attempt: i64, usage: &Usage) -> Result<Usage> {
    let room = i64::MAX - draft.counters.cost;
    draft.count(|it| &mut it.cost, micros(usage.cost_usd.unwrap_or(0.0)).min(room));
    if let Some(mut turn) = draft.turns.get(key).map(|turn| Turn::clone(turn)) {
        for run in turn.runs.iter_mut().filter(|run| run.attempt == attempt) {
            (run.usage, run.ended_at) = (Some(usage.clone()), run.ended_at.or(Some(draft.now)));
        }
        turn::save(draft, key, turn);
    }
    draft.event(EventKind::RunCharged, key);
    Ok(usage.clone())
}

/// Keeps what status says of a turn, none of which is a host's own words.
pub(super) fn remember(draft: &mut Draft, it: &Settlement) {
    let brief = RunBrief {
        cause: it.repair_hint.as_ref().map(|hint| hint.cause),
        cost_usd: it.usage.as_ref().and_then(|usage| usage.cost_usd),
        ..RunBrief::new(&it.agent, &it.turn, &it.todo, it.result_kind, it.disposition, draft.now)
    };
    let own = draft.runs.last_key_value().map_or(1, |(last, _)| last + 1);
    draft.change(Change::Run(own, Some(brief)));
    if own > RECENT_TURNS {
        draft.change(Change::Run(own - RECENT_TURNS, None));
    }
    if let Some(status) = it.validation {
        draft.change(Change::Validation(Some(Validation::new(status, &it.todo, draft.now))));
    }
}
