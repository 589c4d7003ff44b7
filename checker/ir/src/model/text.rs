//! Library calls on strings.

use super::*;

/// How many pieces of a split keep their position.
const PLACED_PIECES: u8 = 4;

impl Builder {
    pub(super) fn text_model(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, .. } = *operands;
        if !spreads.is_empty() {
            return None;
        }
        Some(match (meaning, values) {
            (Meaning::Text(Operation::FillByName), [template, rest @ ..]) => {
                let mut parts = vec![*template];
                for (value, position) in rest.iter().zip(0..) {
                    parts.extend([self.position(span, position), *value]);
                }
                for (name, value) in keywords {
                    parts.extend([*name, *value]);
                }
                self.compute(span, Operation::FillByName, &parts)
            }
            _ if !keywords.is_empty() => return None,
            (Meaning::Text(Operation::Slice), [of, ..]) => {
                let otherwise = self.compute(span, Operation::Slice, values);
                self.slice(span, *of, otherwise)
            }
            (Meaning::Text(operation), [_, ..]) => self.compute(span, operation, values),
            (Meaning::Split, [_, ..]) => {
                let piece = |position| {
                    let onward = position == PLACED_PIECES;
                    let piece = self.compute(span, Operation::Piece { position, onward }, values);
                    if onward { Entry::Many(piece) } else { Entry::Item(piece) }
                };
                let pieces = (0..=PLACED_PIECES).map(piece).collect();
                self.object(span, Shape::Sequence, pieces)
            }
            (Meaning::Join(separator), [_, _]) => {
                let (separator, list) = (values[separator], values[1 - separator]);
                match self.items_of(list).filter(|items| !items.is_empty()) {
                    Some(mut items) => {
                        // An absent item is joined as nothing, where it does not raise.
                        for item in &mut items {
                            let empty = self.text(span, "");
                            *item = self.logic(span, Logic::Nullish, *item, empty);
                        }
                        let parts: Vec<NodeId> = items.iter().flat_map(|item| [separator, *item]).collect();
                        self.compute(span, Operation::Add, &parts[1..])
                    }
                    None => match self.split_operands(list).as_deref() {
                        Some([text, rest @ ..]) => {
                            self.compute(span, Operation::Rejoin, &[&[*text, separator], rest].concat())
                        }
                        _ => self.unknown(span, Reason::ComputedString, values),
                    },
                }
            }
            _ => return None,
        })
    }

    /// The string and the separator, if `node` is a call that splits one.
    fn split_operands(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let Kind::Call(call) = self.kind(node) else { return None };
        let Kind::Object(pieces) = self.kind(call.model?.1) else { return None };
        match self.kind(pieces.entries.first()?.value()) {
            Kind::Compute { operation: Operation::Piece { .. }, operands } => Some(operands.to_vec()),
            _ => None,
        }
    }
}
