//! Operations on known strings.

use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

/// An operation with more combinations of operands, or a longer result, is unknown.
const MAX_COMBINATIONS: usize = 1_024;
const MAX_LENGTH: usize = 4_096;

impl Tracer<'_> {
    pub(super) fn compute(&mut self, at: At, operation: Operation, operands: &[NodeId], context: Context) -> Values {
        if let (Operation::Altered { deep }, [operand]) = (operation, operands) {
            return self.altered(at, at.to(*operand), deep, context);
        }
        let mut results = Values::default();
        let mut choices: Vec<Values> = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            let values = self.eval(at.to(*operand), context);
            let conversion = match operation {
                Operation::Show => Conversion::Show,
                Operation::FillInOrder if position > 0 => Conversion::Show,
                Operation::Interpolate => Conversion::Format,
                Operation::FillByName if position > 0 => Conversion::Format,
                _ => Conversion::None,
            };
            let values = values.flat_map(|atom| self.operand(atom, conversion, at, context));
            results.merge(values.filter(Atom::is_open));
            choices.push(values.filter(|atom| !atom.is_open()));
            if choices[position].is_empty() {
                return results;
            }
        }
        let combinations = choices.iter().try_fold(1usize, |product, choice| product.checked_mul(choice.len().max(1)));
        let is_unary = choices.iter().filter(|choice| choice.len() > 1).count() <= 1;
        if combinations.is_none_or(|count| count > MAX_COMBINATIONS && !is_unary) {
            return results.with(Atom::Unknown { reason: Reason::ComputedString, at });
        }
        let choices: Vec<Vec<_>> = choices.iter().map(|choice| choice.trailed().collect()).collect();
        let mut picks = vec![0; choices.len()];
        while choices.iter().all(|choice| !choice.is_empty()) {
            let picked: Vec<Atom> = choices.iter().zip(&picks).map(|(choice, pick)| choice[*pick].0).collect();
            for result in combine(self.program.language(at.unit), at, operation, &picked) {
                let kept = picked.iter().position(|atom| *atom == result);
                results
                    .add_trailed(result, kept.map(|position| choices[position][picks[position]].1).unwrap_or_default());
            }
            let Some(next) = (0..picks.len()).find(|position| picks[*position] + 1 < choices[*position].len()) else {
                break;
            };
            picks[..next].fill(0);
            picks[next] += 1;
        }
        results
    }

    /// What code that borrowed `operand`, as in `change(&mut x)`, may have left in its place. An instance adds nothing,
    /// since the stores into its fields are found by their names.
    fn altered(&mut self, at: At, operand: At, deep: bool, context: Context) -> Values {
        if !deep && self.typing().is_collection(operand) {
            return Values::default();
        }
        self.eval(operand, context).flat_map(|atom| match atom {
            Atom::Scalar(_) => Atom::Scalar(None).into(),
            Atom::Instance { .. } | Atom::Class { .. } | Atom::Module(_) => Values::default(),
            Atom::Object { .. } | Atom::Table(_) | Atom::Absent(_) | Atom::Vacant { .. } if !deep => Values::default(),
            _ => Values::unknown(Reason::Borrowed, at),
        })
    }

    /// `atom` as strings, numbers and absences, or else as an unknown.
    fn operand(&mut self, atom: Atom, conversion: Conversion, at: At, context: Context) -> Values {
        match atom {
            Atom::Member { class, name, by } => {
                let Some(form) = self.enum_form(class) else { return self.lost(atom, Reason::ComputedString, at) };
                let value = self.wire(&atom.into()).flat_map(|inner| self.operand(inner, conversion, at, context));
                let hook = word(form.show_hook);
                if conversion != Conversion::None && !self.definers(class, hook, None).is_empty() {
                    let hooks = self.member(atom, hook, Access::Attribute, at);
                    let shown = hooks.flat_map(|hook| self.invoke(hook, at, context));
                    return shown.flat_map(|inner| self.operand(inner, Conversion::None, at, context));
                }
                if conversion == Conversion::Format && !self.definers(class, word(form.format_hook), None).is_empty() {
                    return Values::unknown(Reason::ComputedString, at);
                }
                // A Rust variant is no string, so this goes through some conversion that the program defines.
                if conversion == Conversion::None && form.is_tag {
                    return Values::unknown(Reason::ComputedString, at);
                }
                if conversion == Conversion::None || form.shows_value {
                    return value;
                }
                let class_name = self.program.class(class).map(|class| class.name).unwrap_or_default();
                let named = match by {
                    Some(_) => Atom::Unknown { reason: Reason::ComputedString, at },
                    None => Atom::Text { text: word(&format!("{class_name}.{name}")), origin: at },
                };
                // In a template, a member that is also a string gives its name or its value, by the language's version.
                if conversion == Conversion::Format && form.textual { value.with(named) } else { named.into() }
            }
            Atom::Text { .. }
            | Atom::Vouched { .. }
            | Atom::Unlisted(_)
            | Atom::Absent(_)
            | Atom::Vacant { .. }
            | Atom::Scalar(_) => atom.into(),
            _ => self.lost(atom, Reason::ComputedString, at),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Conversion {
    None,
    Show,
    Format,
}

/// The results for one choice of operands.
fn combine(language: &dyn Language, at: At, operation: Operation, operands: &[Atom]) -> Vec<Atom> {
    let unknown = vec![Atom::Unknown { reason: Reason::ComputedString, at }];
    let joins = matches!(operation, Operation::Add | Operation::Interpolate | Operation::Show);
    let is_string = |atom: &Atom| atom.text().is_some() || matches!(atom, Atom::Unlisted(_));
    if operation == Operation::Add && !operands.iter().any(is_string) {
        return vec![Atom::Scalar(None)];
    }
    // A method of an absent value raises, or after `?.` gives an absent value.
    let is_vacant = |atom: &Atom| matches!(atom, Atom::Vacant { .. });
    if operands.iter().any(is_vacant) || !joins && matches!(operands[0], Atom::Absent(_) | Atom::Vacant { .. }) {
        return vec![Atom::VACANT];
    }
    let mut texts = Vec::new();
    for atom in operands {
        texts.push(match *atom {
            Atom::Text { text, .. } | Atom::Vouched { text, .. } | Atom::Scalar(Some(text)) => text.as_str(),
            Atom::Absent(_) | Atom::Vacant { .. } if operation == Operation::Slice => "",
            Atom::Absent(spelling) => spelling.as_str(),
            // It passes through. If the operation changes strings, the listed values beside it give the unknown.
            Atom::Unlisted(_) => return vec![*atom],
            _ => return unknown,
        });
    }
    let is_method_of_number = !joins && matches!(operands[0], Atom::Scalar(_));
    // An absent separator is no string to split at.
    let lacks_separator = operation.separator().and_then(|it| operands.get(it)).is_some_and(|it| it.is_absent());
    let results = language.apply(operation, &texts).filter(|_| !is_method_of_number && !lacks_separator);
    let Some(results) = results else { return unknown };
    let is_vouched = |atom: &Atom| matches!(atom, Atom::Vouched { .. });
    let atom = |result: String| {
        let unchanged = operands.iter().filter(|atom| atom.text().is_some_and(|text| text == result));
        match unchanged.max_by_key(|atom| is_vouched(atom)) {
            Some(same) => *same,
            None if operands.iter().any(is_vouched) || result.len() > MAX_LENGTH => unknown[0],
            None => Atom::Text { text: word(&result), origin: at },
        }
    };
    results.into_iter().map(atom).collect()
}
