//! Reads the values of flags.

use std::time::Duration;

use crate::agent::{Scope, ScopeGranularity, ScopeKind};
use clap::error::ErrorKind;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

/// A parser for a vocabulary, whose values the help then lists.
macro_rules! one_of {
    ($vocabulary:ty) => {
        clap::builder::TypedValueParser::try_map(
            clap::builder::PossibleValuesParser::new(<$vocabulary>::ALL.map(|value| value.as_str())),
            |value| value.parse::<$vocabulary>(),
        )
    };
}
pub(crate) use one_of;

/// A bare number counts seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let of_span = || text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok();
    let signed = text.parse().ok().map_or_else(of_span, |seconds| SignedDuration::try_from_secs_f64(seconds).ok());
    let positive = signed.filter(|it| it.as_millis() > 0).and_then(|it| it.try_into().ok());
    positive.ok_or("give a length of time such as 90s, 15m or 1d")
}

pub fn milliseconds(text: &str) -> Result<i64, &'static str> {
    duration(text).map(|duration| duration.as_millis().try_into().unwrap_or(i64::MAX))
}

pub fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    amount.ok_or("give an amount of dollars, such as 12.50")
}

/// A time relative to now would make each retry a different request.
pub fn time(text: &str) -> Result<i64, &'static str> {
    text.parse().map(Timestamp::as_millisecond).map_err(|_| "give a time with its offset, such as 2030-01-31T09:00Z")
}

/// `KIND:KEY` is one action, `KIND:KEY/` an area, and `KIND` the whole goal.
pub fn scope(text: &str) -> Result<Scope, String> {
    let (kind, key) = text.split_once(':').unwrap_or((text, ""));
    let kinds = || format!("give KIND:KEY, where KIND is one of {}", ScopeKind::ALL.map(|it| it.as_str()).join(", "));
    let kind = kind.parse().map_err(|_| kinds())?;
    match key.strip_suffix('/') {
        Some(area) => Ok(Scope::new(kind, ScopeGranularity::Area, area)),
        // An unset variable in `KIND:$KEY` must not ask for everything.
        None if key.is_empty() && text.contains(':') => {
            Err(format!("the key is empty; `{kind}` alone means every key"))
        }
        None if key.is_empty() => Ok(Scope::new(kind, ScopeGranularity::Goal, key)),
        None => Ok(Scope::new(kind, ScopeGranularity::Action, key)),
    }
}

/// The inverse of [`scope`].
pub fn spelt(Scope { kind, granularity, key, .. }: &Scope) -> String {
    match granularity {
        ScopeGranularity::Goal => kind.to_string(),
        ScopeGranularity::Area => format!("{kind}:{}/", key.trim_end_matches('/')),
        _ => format!("{kind}:{key}"),
    }
}

/// A patch for the field of the flag `name`: set, cleared or kept.
pub fn patch<T>(name: &str, value: Option<T>, cleared: &[String]) -> Option<Option<T>> {
    match (value, cleared.iter().any(|it| it == name)) {
        (Some(_), true) => {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("give --{name} or --clear {name}, not both\n")).exit()
        }
        (None, false) => None,
        (value, _) => Some(value),
    }
}
