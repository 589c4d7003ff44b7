//! What `vocable diff` lists.

use serde_json::{Value, json};

use super::escape::printable;
use super::json::{self, SCHEMA_VERSION};
use super::text::count;
use crate::policy::{Comparison, Impact, Kind};

/// In text, a change that touches more sites only counts those that need not change.
const MAX_SITES: usize = 20;

pub(super) fn json(comparison: &Comparison) -> String {
    let change = |impact: &Impact| {
        let Impact { key, before, after, spot, message, .. } = impact;
        let sites = impact.touched.iter().map(|it| {
            json!({ "path": it.spot.path, "line": it.spot.line, "column": it.spot.column, "symbol": it.symbol, "note": it.note, "must_change": it.must_change })
        });
        json!({
            "key": key,
            "kind": kind(impact).0,
            "before": before,
            "after": after,
            "path": spot.path,
            "line": spot.line,
            "column": spot.column,
            "message": message,
            "loosens": impact.loosens,
            "breaks": breaks(impact),
            "sites": sites.collect::<Value>(),
        })
    };
    let changes: Value = comparison.impacts().iter().map(change).collect();
    json::print(&json!({ "schema_version": SCHEMA_VERSION, "base": comparison.base.commit, "changes": changes }))
}

pub(super) fn text(comparison: &Comparison) -> String {
    let (impacts, mut lines) = (comparison.impacts(), Vec::new());
    for impact in &impacts {
        lines.push(format!("{} {} ({}:{})", kind(impact).1, impact.message, impact.spot.path, impact.spot.line));
        let words = |it| match it {
            "data" => "stored data",
            "readers" => "old readers, so deploy the new ones before anything writes it",
            other => other,
        };
        let broken: Vec<&str> = breaks(impact).into_iter().map(words).collect();
        lines.extend((!broken.is_empty()).then(|| format!("  breaks {}", broken.join(" and "))));
        lines.extend(impact.loosens.iter().map(|reason| format!("  loosens the check: {reason}")));
        let shown = impact.touched.iter().filter(|it| it.must_change).count().max(MAX_SITES);
        lines.extend(impact.touched.iter().take(shown).map(|it| {
            let verb = if it.must_change { "must change: " } else { "" };
            format!("  {}:{}:{} {} {verb}{}", it.spot.path, it.spot.line, it.spot.column, it.symbol, it.note)
        }));
        let more = impact.touched.len().saturating_sub(shown);
        lines.extend((more > 0).then(|| format!("  and {more} more, which `--format json` lists")));
        lines.push(String::new());
    }
    let those = |is: fn(&Impact) -> bool| impacts.iter().filter(|it| is(it)).count();
    lines.push(match impacts.len() {
        0 => format!("The registry has not changed since {:.12}.", comparison.base.commit),
        all => format!(
            "{} since {:.12}. Break source: {}. Break stored data: {}. Break old readers: {}. Loosen the check: {}.",
            count(all, "change", "changes"),
            comparison.base.commit,
            those(|it| it.breaks_source),
            those(|it| it.breaks_data),
            those(|it| it.breaks_readers),
            those(|it| it.loosens.is_some()),
        ),
    });
    lines.push("The code, the baseline and the suppressions are compared by `vocable check --base`.".to_owned());
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn kind(impact: &Impact) -> (&'static str, char) {
    match impact.kind {
        Kind::Added => ("added", '+'),
        Kind::Removed => ("removed", '-'),
        Kind::Changed => ("changed", '~'),
        Kind::Renamed => ("renamed", '>'),
    }
}

fn breaks(impact: &Impact) -> Vec<&'static str> {
    [(impact.breaks_source, "source"), (impact.breaks_data, "data"), (impact.breaks_readers, "readers")]
        .iter()
        .filter(|it| it.0)
        .map(|it| it.1)
        .collect()
}
