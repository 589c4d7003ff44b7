//! What a hand-written mapping gives for one value.

use vocable_ir::{Binding, Reason, Role, Word};
use vocable_semantics::VocabularyId;

use super::Inquiry;
use crate::owners::Spelt;
use crate::program::At;
use crate::trace::{Atom, Context, Selector, Tracer, Values, Voucher};

pub enum Unmapped {
    /// The definition is neither a table nor a function.
    NoMapping,
    Unknown(Reason),
}

impl Inquiry<'_> {
    /// The strings that a table has under `input`, or that a function returns for it.
    pub fn mapped(&mut self, mapping: At, from: VocabularyId, input: Word) -> Result<Vec<Spelt>, Unmapped> {
        let input = Atom::Vouched { text: input, by: Voucher { vocabulary: from, decoded: false } };
        let found = results(&mut self.tracer, mapping, input).ok_or(Unmapped::NoMapping)?;
        match found.iter().find_map(|atom| self.tracer.stop(atom)) {
            Some((reason, _)) => Err(Unmapped::Unknown(reason)),
            None => Ok(Spelt::among(&found)),
        }
    }
}

fn results(tracer: &mut Tracer, mapping: At, input: Atom) -> Option<Values> {
    let found: Values = match tracer.program.function(mapping) {
        Some(function) => {
            // The input is the parameter that is a slot, or else the first argument, or else an enum's member.
            let takes_receiver = function.owner.is_some() && function.role != Role::Static;
            let mut arguments = function.parameters.iter().filter(|it| it.binding != Binding::Receiver).peekable();
            let has_own = function.parameters.first().is_some_and(|first| first.binding == Binding::Receiver);
            let receiver = arguments.next_if(|_| takes_receiver && !has_own);
            let parameter =
                arguments.min_by_key(|it| tracer.slots.of_parameter(mapping.to(it.node)).is_none()).or(receiver)?;
            let context = tracer.pin(mapping.to(parameter.node), input, Context::LIVE);
            tracer.returns(mapping).into_iter().map(|(exit, value)| tracer.if_reached(exit, value, context)).collect()
        }
        None => {
            let Atom::Object { at, context } = tracer.eval(mapping, Context::ANY).only()? else { return None };
            tracer.written_part(at, context, Selector::Key(input.text()?))
        }
    };
    Some(tracer.wire(&found))
}
