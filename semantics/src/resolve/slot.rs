//! The three forms of a slot.

use super::texts;
use crate::decode::{Located, entries, items};
use crate::pattern::{Globs, Symbol};
use crate::problem::Problems;
use crate::registry::{Carrier, Slot};
use crate::written;

pub(super) fn resolve(slot: &Located<written::Slot>, problems: &mut Problems) -> Option<Slot> {
    let Located { value: slot, at } = slot;
    let given = [
        ("of", slot.of.is_some()),
        ("in", slot.within.is_some()),
        ("when", slot.when.is_some()),
        ("path", slot.path.is_some()),
    ];
    let mut allow = |form: &str, keys: &[&str]| {
        for (key, _) in given.iter().filter(|(key, given)| *given && !keys.contains(key)) {
            let help = format!("`{form}` goes with `{}`", keys.join("`, `"));
            problems.advise(at, format!("`{key}` means nothing beside `{form}`"), help);
        }
    };
    let carrier = match (&slot.field, &slot.returns, &slot.argument) {
        (Some(names), None, None) => {
            allow("field", &["of", "in", "when"]);
            if names.0.is_empty() || names.0.iter().any(|name| name.value.is_empty()) {
                problems.add(at, "this slot names no field");
            }
            let when = entries(&slot.when).iter();
            Carrier::Field {
                names: texts(&names.0),
                of: slot.of.as_ref().and_then(|of| Symbol::parse(of, problems)),
                within: slot.within.as_ref().map(|globs| Globs::parse(&globs.0, problems)),
                when: when.map(|(field, values)| (field.value.clone(), texts(&values.0))).collect(),
            }
        }
        (None, Some(function), None) => {
            allow("returns", &["path"]);
            let function = Symbol::parse(function, problems)?;
            Carrier::Returns { function, path: texts(items(&slot.path)) }
        }
        (None, None, Some(name)) => {
            allow("argument", &["of"]);
            let Some(function) = &slot.of else {
                let help = "add `of: path::function`";
                problems.advise(at, "an `argument` slot must name its function", help);
                return None;
            };
            Carrier::Argument { function: Symbol::parse(function, problems)?, name: name.value.clone() }
        }
        _ => {
            problems.add(at, "a slot needs exactly one of `field`, `returns` and `argument`");
            return None;
        }
    };
    Some(Slot { at: at.clone(), carrier })
}
