//! Whether code is ready for a lookup to find nothing.

use crate::program::{At, Program};
use crate::trace::Use;
use vocable_ir::*;

/// How many names and operators the result is followed through.
const MAX_STEPS: usize = 64;

/// Whether a missing key is provided for. A lookup that raises must be in a `try`. Any other must have its result
/// tested or defaulted, as in `table[key] ?? other`, or be a call such as `table.get(key)`.
pub(crate) fn has_fallback(program: &Program, lookup: At) -> bool {
    let module = program.module(lookup.unit);
    let node = module.node(lookup.node);
    let Kind::Read { missing: Some(_), .. } = node.kind else { return is_caught(module, lookup.node) };
    // The same lookup, made and tested just before, is as good as a test of this one.
    let text = |span: Span| &program.sources.file(lookup.unit).text[span.range()];
    let is_same = |id: &NodeId| {
        let other = module.node(*id);
        matches!(other.kind, Kind::Read { .. })
            && other.function == node.function
            && text(other.span) == text(node.span)
    };
    let mut holders: Vec<NodeId> = module.ids().take(lookup.node.index() + 1).filter(is_same).collect();
    let mut is_taken_apart = false;
    for _ in 0..MAX_STEPS {
        let Some(holder) = holders.pop() else { break };
        for user in module.users(holder).iter().copied() {
            match module.kind(user) {
                Kind::Logic { left, .. } if *left == holder => return true,
                Kind::Not(_) | Kind::Test { test: Test::IsAbsent | Test::IsText | Test::IsOther, .. } => return true,
                Kind::Test { against: Some(against), .. } if matches!(module.kind(*against), Kind::Absent(_)) => {
                    return true;
                }
                Kind::Branch { arms, .. } if arms.iter().any(|arm| arm.when == Some(holder)) => return true,
                Kind::Assign { .. } => {
                    holders.extend(module.flow.def_of(user).into_iter().flat_map(|def| module.flow.reads(def)))
                }
                Kind::Call(call) if call.model.is_some_and(|(_, model)| model == holder) => holders.push(user),
                Kind::Typed { .. } | Kind::Logic { .. } | Kind::Branch { .. } => holders.push(user),
                Kind::Call(call) => is_taken_apart |= call.callee == holder,
                Kind::Read { target, .. } => is_taken_apart |= *target == holder,
                _ => {}
            }
        }
    }
    // Writing `table.get(key)` says that a miss is expected, unless the result is then called or read from, as in
    // `table.get(key).name`, which would raise.
    module.modelling(lookup.node).is_some() && !is_taken_apart
}

/// The string in `table[kind ?? "a"]`, which is there to be found, unless the lookup has a default of its own too.
pub(super) fn fallback_key(program: &Program, lookup: Use) -> Option<Word> {
    let module = program.module(lookup.user.unit);
    let Kind::Logic { right, .. } = *module.kind(lookup.operand) else { return None };
    let has_default =
        |user: &NodeId| matches!(module.kind(*user), Kind::Logic { left, .. } if *left == lookup.user.node);
    let is_expected =
        module.modelling(lookup.user.node).is_some() || module.users(lookup.user.node).iter().any(has_default);
    module.kind(right).literal().filter(|_| !is_expected)
}

fn is_caught(module: &Module, lookup: NodeId) -> bool {
    let end = module.function(module.node(lookup).function).body;
    module.ids().skip(lookup.index()).take_while(|id| *id != end).any(|id| match module.kind(id) {
        Kind::Try(it) => !it.implicit && !it.handlers.is_empty() && (it.first..it.body).contains(&lookup),
        _ => false,
    })
}
