//! What one test or lookup makes of a slot's value.

use vocable_semantics::VocabularyId;

use super::{Note, notes};
use crate::ir::*;
use crate::program::{At, Extent, Program};
use crate::trace::{Atom, Context, Following, Selector, Tracer, Usage, Use, Values};

pub struct Interpreter {
    pub vocabulary: VocabularyId,
    pub extent: Extent,
    /// The reads whose value comes here.
    pub reads: Vec<Extent>,
    /// The strings that it tests for, or that its table has as keys.
    pub names: Vec<Named>,
    pub is_lookup: bool,
    /// The table that it looks up by the value, if that has no answer for other keys.
    pub table: Option<Extent>,
    /// Values that can come here, and for which the table has neither an entry nor a fallback.
    pub lacks: Vec<Word>,
    pub way: Vec<Note>,
}

pub struct Named {
    pub text: Word,
    pub origin: Extent,
    /// It is a string of its own, and none of an owner's members.
    pub is_bare: bool,
    /// Nothing that comes here can equal it.
    pub is_impossible: bool,
    /// It is one of a collection, which other code may use as well.
    pub is_listed: bool,
}

impl Interpreter {
    /// The site that a use of the value read at `read` is, if it is one.
    pub(super) fn at(judge: &mut Tracer, vocabulary: VocabularyId, read: At, found: Use) -> Option<Self> {
        let (program, listed) = (judge.program, &judge.slots.registry[vocabulary]);
        // Callers are costly to find, and are asked only to confirm a finding.
        let sealed = judge.rooted(found.context, Context::SEALED);
        let Choice { strings, table, is_listed } =
            judge.aside(|judge| choice(judge, Use { context: sealed, ..found }))?;
        let subject = judge.aside(|judge| judge.eval(found.operand(), sealed));
        let subject = judge.wire(&subject);
        let is_ours = |atom: Atom| match atom {
            Atom::Vouched { by, .. } => by.vocabulary == vocabulary,
            _ => atom == Atom::Unlisted(vocabulary),
        };
        let (_, trail) = subject.trailed().find(|(atom, _)| is_ours(*atom))?;

        let mut names = Vec::new();
        let mut others = None;
        for atom in strings.iter() {
            let Atom::Text { text, origin } = atom else { continue };
            let rules_out = |values: &Values| !values.is_open() && values.iter().all(|it| it.text() != Some(text));
            let is_impossible = listed.decode(&text).is_none() && subject.iter().all(|it| it.text() != Some(text)) && {
                // A helper that tests this value may be given others too.
                let all = others.get_or_insert_with(|| {
                    let values = judge.aside(|judge| judge.eval(found.operand(), Context::ANY));
                    judge.wire(&values)
                });
                rules_out(all)
            };
            let is_impossible = is_impossible && !(found.usage == Usage::Key && is_read_by_name(program, origin, text));
            let named = Named {
                text,
                origin: program.extent(origin),
                is_bare: !judge.slots.is_owned(origin),
                is_impossible,
                is_listed,
            };
            names.extend((!text.is_empty()).then_some(named));
        }
        let mut lacks = Vec::new();
        if table.is_some() && !strings.is_open() && !has_fallback(judge, found.user) {
            let held = subject.iter().filter(|atom| is_ours(*atom)).filter_map(Atom::text);
            lacks.extend(
                held.filter(|text| listed.value(text).is_some() && strings.iter().all(|key| key.text() != Some(*text))),
            );
        }
        if !lacks.is_empty() {
            let full = judge
                .aside(|judge| choice(judge, found))
                .filter(|full| full.table.is_some() && !full.strings.is_open());
            lacks.retain(|text| {
                full.as_ref().is_some_and(|full| full.strings.iter().all(|key| key.text() != Some(*text)))
            });
        }
        let (extent, table) = (program.extent(found.user), table.map(|table| program.extent(table)));
        (!names.is_empty()).then(|| Self {
            vocabulary,
            extent,
            reads: vec![program.extent(read)],
            names,
            is_lookup: found.usage == Usage::Key,
            table,
            lacks,
            way: notes(judge, trail),
        })
    }

    pub(super) fn absorb(&mut self, other: Interpreter) {
        self.reads.extend(other.reads);
        for named in other.names {
            match self.names.iter_mut().find(|known| known.origin == named.origin && known.text == named.text) {
                Some(known) => known.is_impossible &= named.is_impossible,
                None => self.names.push(named),
            }
        }
        for text in other.lacks {
            self.lacks.extend((!self.lacks.contains(&text)).then_some(text));
        }
    }
}

/// The strings that code tells apart in the value of `at`, whether or not that is a slot.
pub fn names_from(judge: &mut Tracer, at: At) -> Vec<Word> {
    let uses = judge.uses(at, Context::LIVE, Following::Value);
    uses.iter()
        .filter_map(|found| choice(judge, found))
        .flat_map(|it| it.strings.iter())
        .filter_map(Atom::text)
        .collect()
}

/// The strings that a value is told apart by.
struct Choice {
    strings: Values,
    /// They are the keys of this table, which has no answer for others.
    table: Option<At>,
    is_listed: bool,
}

fn choice(judge: &mut Tracer, found: Use) -> Option<Choice> {
    let (at, context) = (found.user, found.context);
    let (containers, is_lookup) = match (found.usage, judge.program.kind(at)) {
        (Usage::Tested, Kind::Test { test: Test::Equals | Test::Identical, subject, against: Some(against) }) => {
            let strings = judge.eval(at.to(if *subject == found.operand { *against } else { *subject }), context);
            return Some(Choice { is_listed: strings.len() > 1, strings: judge.wire(&strings), table: None });
        }
        (Usage::Tested, Kind::Test { test: Test::Within | Test::HasKey, subject, against: Some(against) }) => {
            // `"a" in value` tests a list's elements, but a string's letters.
            (judge.eval(at.to(*against), context).filter(|_| *subject == found.operand), false)
        }
        (Usage::Key, Kind::Read { target, .. }) => (judge.eval(at.to(*target), context), true),
        _ => return None,
    };
    let (mut strings, mut table) = (Values::default(), None);
    let mut is_closed = is_lookup;
    for container in containers.iter() {
        match (container, judge.shape(container)) {
            (Atom::Object { .. }, Some(Shape::Sequence)) if is_lookup => return None,
            (Atom::Object { at, context }, Some(Shape::Sequence)) => {
                strings.merge(judge.written_part(at, context, Selector::Values))
            }
            (Atom::Object { at, context }, _) => {
                // What is stored later makes it a cache or a tally rather than a table.
                is_closed &= matches!(judge.program.kind(at), Kind::Object(object) if !object.total && !object.entries.is_empty());
                strings.merge(judge.written_part(at, context, Selector::Keys));
                table.get_or_insert(at);
            }
            (Atom::Absent(_) | Atom::Vacant { .. }, _) => {}
            _ => is_closed = false,
        }
    }
    Some(Choice { strings: judge.wire(&strings), table: table.filter(|_| is_closed), is_listed: true })
}

/// Whether the file of a table reads this key of something, as it does an entry called `default`.
fn is_read_by_name(program: &Program, key: At, name: Word) -> bool {
    let mut sources =
        program.sources.with_pieces(program.sources.whole(key.file)).filter(|it| program.sources.holds(*it, &name));
    sources.any(|source| {
        let module = program.module(source);
        module
            .spelling(name)
            .iter()
            .flat_map(|text| module.users(*text))
            .any(|user| matches!(module.kind(*user), Kind::Read { .. }))
    })
}

/// Whether code is ready for the lookup at `at` to find nothing.
fn has_fallback(judge: &Tracer, at: At) -> bool {
    let module = judge.program.module(at.file);
    let node = module.node(at.node);
    let Kind::Read { missing, .. } = node.kind else { return true };
    // A method such as `get` is chosen because it does not mind.
    if module.modelling(at.node).is_some() && missing.is_some() {
        return true;
    }
    if missing.is_none() {
        let catches = |id: NodeId| matches!(module.kind(id), Kind::Try(it) if !it.implicit && !it.handlers.is_empty() && (it.first..it.body).contains(&at.node));
        return module
            .ids()
            .skip(at.node.index())
            .take_while(|id| *id != module.function(node.function).body)
            .any(catches);
    }
    // The same lookup, made and tested just before, is as good as a test of this one.
    let text = |span: Span| &judge.program.sources.get(at.file).text[span.range()];
    let is_same = |id: &NodeId| {
        matches!(module.kind(*id), Kind::Read { .. })
            && module.node(*id).function == node.function
            && text(module.node(*id).span) == text(node.span)
    };
    let (mut holders, mut budget) = (module.ids().take(at.node.index() + 1).filter(is_same).collect::<Vec<_>>(), 64);
    while let Some(holder) = holders.pop().filter(|_| budget > 0) {
        budget -= 1;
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
                Kind::Typed { .. } | Kind::Logic { .. } | Kind::Branch { .. } => holders.push(user),
                _ => {}
            }
        }
    }
    false
}
