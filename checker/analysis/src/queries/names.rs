//! What one word means at each place in a file.

use vocable_ir::*;

use crate::analysis::Analysis;
use crate::program::{At, Space};

#[derive(Default)]
pub struct NameUses {
    /// The imports and reads that lead to a generated definition of that name.
    pub generated: Vec<Span>,
    /// The definitions and reads of anything else.
    pub others: Vec<Span>,
    /// The strings that have the word and are no annotation.
    pub strings: Vec<Span>,
}

impl NameUses {
    pub fn is_bound(&self) -> bool {
        !self.generated.is_empty() || !self.others.is_empty()
    }
}

impl Analysis {
    pub fn uses_of_name(&self, file: &File, name: &str) -> NameUses {
        let (program, mut found) = (&*self.program, NameUses::default());
        for unit in program.units_of(&file.path, None) {
            let module = program.module(unit);
            for at in module.ids().map(|node| At { unit, node }) {
                let span = program.node(at).span;
                let is_named = match *program.kind(at) {
                    Kind::Variable(id) => module.variable(id).name == name,
                    Kind::Import { name: own, .. } => own.is_some_and(|it| it == name),
                    Kind::Read { key, .. } => module.kind(key).literal().is_some_and(|it| it == name),
                    Kind::Text(text) if text.contains(name) && program.text(at).ends_with(['"', '\'']) => {
                        // A module's list of what it exports has to follow.
                        found.strings.extend((program.symbol_at(program.extent(at)) != "__all__").then_some(span));
                        false
                    }
                    _ => false,
                };
                // In `import { Phase as P }`, the node stands at `P`.
                let start = file.text[..span.range().end].rfind(name).filter(|_| is_named);
                let is_import = matches!(program.kind(at), Kind::Import { .. });
                if let Some(start) = start.filter(|it| is_import || *it >= span.range().start) {
                    let span = Span::from(start.min(span.range().start)..span.range().end);
                    let mut definitions =
                        [Space::Types, Space::Values].into_iter().flat_map(|it| program.definitions(at, it));
                    let is_generated = definitions.any(|it| program.sources.file(it.unit).is_generated);
                    if is_generated { &mut found.generated } else { &mut found.others }.push(span);
                }
            }
        }
        found.strings.retain(|string| !found.generated.iter().any(|it| string.contains(*it)));
        found
    }
}
