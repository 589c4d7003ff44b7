//! Narrows a context to the runs in which an expression is one given string. That pairs a computed key with its own
//! value: in `for key, value in pairs: row[key] = value`, the slot `phase` gets only the values that come with
//! `"phase"`.

use super::context::Frame;
use super::value::Closure;
use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

/// A loop with more elements, or a function with more callers, is not taken apart.
const MAX_CHOICES: usize = 256;

impl Tracer<'_> {
    /// Contexts within `context` that cover every run in which `at` is `wanted`.
    pub fn assume(&mut self, at: At, wanted: Word, context: Context) -> Vec<Context> {
        if let Some(literal) = self.program.literal(at) {
            return if literal == wanted { vec![context] } else { Vec::new() };
        }
        let source = self.source(at);
        if let Some(contexts) = self.assume_outside(source, wanted, context) {
            return contexts;
        }
        let mut contexts = self.alternatives(source, wanted, context);
        contexts.retain(|context| self.may_be(at, *context, wanted));
        for context in &mut contexts {
            let values = self.aside(|tracer| tracer.eval(source, *context));
            let is_wanted = |atom: &Atom| self.wire(&(*atom).into()).iter().any(|it| it.text() == Some(wanted));
            let value = values.iter().find(is_wanted).unwrap_or(Atom::Text { text: wanted, origin: source });
            *context = self.pin(source, value, *context);
        }
        contexts.retain(|context| self.keys(at, *context).include(wanted));
        contexts
    }

    /// Whether a context that [`Self::assume`] gave leaves the key at `at` no choice, and so has only its own value.
    pub fn is_paired(&mut self, at: At, context: Context) -> bool {
        let context = if let Frame::Pinned { inner, .. } = self.frames[context.index()] { inner } else { context };
        let keys = self.keys(at, context);
        keys.words.len() == 1 && !keys.is_open
    }

    /// [`Self::assume`] for a variable of a function around the one that reads it, as `key` is in
    /// `(key, value) => update((row) => ({ ...row, [key]: value }))`.
    fn assume_outside(&mut self, read: At, wanted: Word, context: Context) -> Option<Vec<Context>> {
        let module = self.program.module(read.unit);
        let assignment =
            module.sole_assignment(read.node).filter(|_| matches!(context, Context::LIVE | Context::ANY))?;
        let [inner, outer] = [read.node, assignment].map(|it| module.node(it).function);
        let is_parameter = matches!(self.program.kind(self.source(read.to(assignment))), Kind::Parameter(_));
        (inner != outer && is_parameter).then_some(())?;
        let outward = std::iter::successors(Some(inner), |it| Some(module.function(*it).parent));
        let nested: Vec<FunctionId> = outward.take_while(|it| *it != outer && *it != FunctionId::TOP).collect();
        let contexts = self.assume(read.to(assignment), wanted, Context::ANY).into_iter();
        Some(
            contexts
                .map(|it| nested.iter().rev().fold(it, |it, id| self.within(read.to(module.function(*id).node), it)))
                .collect(),
        )
    }

    /// Looks through variables with one assignment, casts and `await`, within one function. After `key = pair[0]`, the
    /// source of `key` is `pair[0]`.
    pub fn source(&self, mut at: At) -> At {
        let module = self.program.module(at.unit);
        loop {
            let inner = match *module.kind(at.node) {
                Kind::Variable(_) => module.sole_assignment(at.node),
                Kind::Assign { value, .. } | Kind::Typed { value, .. } | Kind::Await(value) => Some(value),
                Kind::View { of, part: Part::Nth(position) }
                    if let Kind::Object(tuple) = module.kind(of)
                        && tuple.shape == Shape::Sequence
                        && tuple.entries.iter().all(|it| matches!(it, Entry::Item(_))) =>
                {
                    tuple.entries.get(position as usize).map(|it| it.value())
                }
                _ => None,
            };
            match inner
                .filter(|inner| *inner < at.node && module.node(*inner).function == module.node(at.node).function)
            {
                Some(inner) => at.node = inner,
                None => return at,
            }
        }
    }

    /// In `for key, value in pairs`, keeps only the pairs whose key is `wanted`, so that `value` narrows with it.
    /// `source` is the key, `choice` is the loop's element, and `element` is one thing that it can be. This is for a
    /// pair whose key is computed, as in `[(k, table[k]) for k in table]`. Any other element comes back as it is.
    fn with_key(&mut self, element: Atom, source: At, choice: At, wanted: Word) -> Values {
        if let (Atom::Object { at, context }, Kind::View { of, part: Part::Nth(0) }) =
            (element, self.program.kind(source))
            && let Kind::Object(tuple) = self.program.kind(at)
            && let [Entry::Item(key), ..] = &tuple.entries[..]
            && self.source(source.to(*of)) == choice
            && self.program.literal(at.to(*key)).is_none()
            && !matches!(self.program.kind(self.source(at.to(*key))), Kind::View { part: Part::Nth(_), .. })
        {
            return self
                .assume(at.to(*key), wanted, context)
                .into_iter()
                .map(|context| Atom::Object { at, context })
                .collect();
        }
        element.into()
    }

    /// Splits a root into one context for each call of the function around `at`. Any other context gives none.
    pub fn calls_apart(&mut self, at: At, context: Context) -> Vec<Context> {
        if !matches!(self.frame(context), Frame::Root(Context::LIVE | Context::ANY)) && context != Context::SEALED
            || self.program.node(at).function == FunctionId::TOP
        {
            return Vec::new();
        }
        let function = at.to(self.program.enclosing(at).node);
        let (invocations, unknown) = self.invocations(function, at, context);
        let receiver = self.intern(Atom::Unknown { reason: Reason::DynamicAttribute, at });
        let frames = invocations.into_iter().map(|call| {
            let closure = Closure { at: function, captured: Context::ANY, receiver: call.bound.then_some(receiver) };
            self.enter(call.site, call.context, closure)
        });
        frames.chain((!unknown.is_empty()).then_some(Context::SEALED)).collect()
    }

    /// The mapping of which `key` and `value` are one entry, as in `for key, value in row.items()`.
    pub fn mapping_of_pair(&self, key: At, value: At) -> Option<At> {
        let program = self.program;
        let part = |at: At, wanted: Part| match *program.kind(self.source(at)) {
            Kind::View { of, part } if part == wanted => Some(self.source(at.to(of))),
            _ => None,
        };
        // A loop over a mapping's entries may be lowered as one over its keys.
        if let Kind::Read { target, key: own, .. } = *program.kind(self.source(value)) {
            return (self.source(key.to(own)) == self.source(key)).then_some(key.to(target));
        }
        let pair = part(key, Part::Nth(0)).filter(|pair| part(value, Part::Nth(1)) == Some(*pair))?;
        let Kind::Call(call) = program.kind(part(pair, Part::Elements)?) else { return None };
        let Kind::Object(list) = program.kind(key.to(call.model?.1)) else { return None };
        let Kind::Object(entry) = program.kind(key.to(list.entries.first()?.value())) else { return None };
        match *program.kind(key.to(entry.entries.first()?.value())) {
            Kind::View { of, part: Part::Keys } => Some(key.to(of)),
            _ => None,
        }
    }

    /// Splits `context` by where `source` comes from: one context for each element of the loop, or for each caller of
    /// the function. In each, the values that come from the same element or call narrow together.
    fn alternatives(&mut self, source: At, wanted: Word, context: Context) -> Vec<Context> {
        let program = self.program;
        let mut choice = source;
        loop {
            choice = self.source(choice.to(match *program.kind(choice) {
                Kind::Read { key, .. } if program.literal(choice.to(key)).is_none() => key,
                Kind::View { of: whole, part: Part::Nth(_) } | Kind::Read { target: whole, .. } => whole,
                _ => break,
            }));
        }
        let found: Vec<Context> = match program.kind(choice) {
            Kind::Parameter(_) if matches!(self.frame(context), Frame::Root(_)) => self.calls_apart(choice, context),
            Kind::View { .. } | Kind::Parameter(_) if choice != source => {
                let elements = self.aside(|tracer| tracer.eval(choice, context));
                let elements = elements.flat_map(|element| self.with_key(element, source, choice, wanted));
                elements.iter().map(|element| self.pin(choice, element, context)).collect()
            }
            _ => return vec![context],
        };
        if found.len() > MAX_CHOICES { vec![context] } else { found }
    }
}
