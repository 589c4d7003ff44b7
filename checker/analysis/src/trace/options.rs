//! A command's options, which its parser checks against their choices.

use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

impl Tracer<'_> {
    /// `values`, which code at `at` took from a command line under `name`. If each option of that name in the file has
    /// choices, as in `add_argument("--mode", choices=MODES)`, they and its default replace the unknowns.
    pub fn chosen(&mut self, at: At, name: Word, values: Values) -> Values {
        let (program, sources) = (self.program, &self.program.sources);
        let is_from_outside = |atom| {
            matches!(self.stop(atom), Some((Reason::ExternalInput | Reason::NoCaller | Reason::EscapedFunction, _)))
        };
        let units = sources.with_pieces(sources.top(at.unit));
        let units = units.filter(|it| ["choices", "Choice"].iter().any(|word| sources.index.holds(*it, word)));
        let mut calls = units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node })).peekable();
        if calls.peek().is_none() || !values.iter().any(is_from_outside) {
            return values;
        }
        // A parameter gets only the options that decorate its own function.
        let is_own = |call: At| {
            let (module, [start, end]) = (program.module(at.unit), [call, at].map(|it| program.node(it).span.end));
            let is_between = |function: &Function| (start..end).contains(&module.node(function.node).span.end);
            !matches!(program.kind(at), Kind::Parameter(_))
                || call.unit == at.unit
                    && start < end
                    && !module.functions.iter().any(|it| !it.name.is_empty() && is_between(it))
        };
        let mut admitted = Values::default();
        for call in
            calls.filter(|it| self.option(*it).is_some_and(|own| name == own) && is_own(*it)).collect::<Vec<_>>()
        {
            let keyword = |wanted: &str| {
                program.arguments(call).find(|it| it.keyword.is_some_and(|it| it == wanted)).map(|it| call.to(it.value))
            };
            let wrapped =
                || keyword("type").and_then(|it| program.arguments(it).next().map(|first| it.to(first.value)));
            let Some(choices) = keyword("choices").or_else(wrapped) else { return values };
            let choices = self.eval(choices, Context::ANY).flat_map(|it| self.listed_in(it, call));
            admitted.merge(self.among(Values::unknown(Reason::ExternalInput, call), &choices, Some(call)));
            admitted.merge(keyword("default").map_or(Atom::VACANT.into(), |it| self.eval(it, Context::ANY)));
        }
        if admitted.is_empty() { values } else { [values.filter(|it| !it.is_open()), admitted].into_iter().collect() }
    }

    /// The name that an option's value goes by, if `call` declares one.
    fn option(&self, call: At) -> Option<String> {
        let (program, arguments) = (self.program, self.program.arguments(call));
        let Kind::Call(written) = program.kind(call) else { return None };
        let Kind::Read { key, .. } = *program.kind(call.to(written.callee)) else { return None };
        ["add_argument", "add_option", "option", "argument"]
            .contains(&program.literal(call.to(key))?.as_str())
            .then_some(())?;
        let text = |it: crate::program::Given| program.literal(call.to(it.value));
        let flags: Vec<Word> =
            arguments.clone().filter(|it| it.passing == Passing::Position).filter_map(text).collect();
        let own = flags
            .iter()
            .find(|it| !it.starts_with('-'))
            .or(flags.iter().find(|it| it.starts_with("--")))
            .or(flags.first());
        let named = arguments.filter(|it| it.keyword.is_some_and(|it| it == "dest")).find_map(text);
        Some(named.or(own.copied())?.trim_start_matches('-').replace('-', "_"))
    }

    /// Whether `holder` is what a parser made of the command line: the result of `parse_args`, or a parameter in a file
    /// that declares options, which nothing in the scan passes.
    pub(super) fn holds_options(&self, containers: &Values) -> bool {
        let is_parsed = |atom| match atom {
            Atom::Unknown { reason: Reason::NoCaller | Reason::EscapedFunction, .. } => true,
            Atom::Unknown { reason: Reason::ExternalInput, at } => {
                let text = self.program.text(at);
                text.contains(".parse_args(") || text.contains(".parse_known_args(")
            }
            Atom::Object { at, .. } => matches!(self.program.kind(at), Kind::Parameter(_)),
            _ => false,
        };
        containers.iter().all(is_parsed)
    }
}
