//! What one test or lookup makes of a slot's value.

use vocable_semantics::VocabularyId;

use super::fallback::{fallback_key, has_fallback};
use super::{Note, notes};
use crate::locales::Translations;
use crate::program::{At, Extent, Program};
use crate::slots::Carried;
use crate::trace::{Atom, Context, Following, InColumn, Selector, Tracer, Usage, Use, Values};
use vocable_ir::*;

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
    /// The files of translations that it looks the value up in, and that lack some.
    pub untranslated: Vec<Translations>,
    pub way: Vec<Note>,
}

pub struct Named {
    pub text: Word,
    pub origin: Extent,
    /// It is spelt on its own, as `"live"`, and not taken from an owner, as `Phase.LIVE` is.
    pub is_bare: bool,
    /// Nothing that comes here can equal it.
    pub is_impossible: bool,
    /// It is one of several, as in `kind in KINDS`, and other code may use that collection as well.
    pub is_listed: bool,
    /// It is a value, and the column holds its member's name instead.
    pub is_misnamed: bool,
}

impl Interpreter {
    /// The site that a use of the value read at `read` is, if it is one.
    pub(super) fn at(judge: &mut Tracer, carried: Carried, read: At, found: Use) -> Option<Self> {
        let (program, vocabulary) = (judge.program, carried.vocabulary);
        let listed = &judge.slots.registry[vocabulary];
        // Callers are costly to find, and are asked only to confirm a finding.
        let sealed = judge.rooted(found.context, Context::SEALED);
        let Choice { strings, table, is_listed } =
            judge.aside(|judge| choice(judge, Use { context: sealed, ..found }))?;

        let is_ours = |atom: Atom| match atom {
            Atom::Vouched { by, .. } => by.vocabulary == vocabulary,
            _ => atom == Atom::Unlisted(vocabulary),
        };
        // It may take the callers to tell the type of what was read from.
        let subject = Some(held(judge, found, sealed))
            .filter(|it| it.iter().any(is_ours) || !it.is_open() || judge.is_slot_by_name(read))
            .unwrap_or_else(|| {
                let values = judge.ahead(|judge| judge.eval(found.operand(), found.context));
                judge.wire(&values)
            });
        let (_, trail) = subject.trailed().find(|(atom, _)| is_ours(*atom))?;

        let mut names = Vec::new();
        let mut others = None;
        let declared = table.and_then(|it| judge.declared_keys(it));
        for atom in strings.iter() {
            let Atom::Text { text, origin } = atom else { continue };
            let rules_out = |values: &Values| !values.is_open() && values.iter().all(|it| it.text() != Some(text));
            let is_impossible = listed.decode(&text).is_none() && subject.iter().all(|it| it.text() != Some(text)) && {
                // A helper that tests this value may be given others too.
                rules_out(others.get_or_insert_with(|| held(judge, found, Context::ANY)))
            };
            let is_declared = declared.as_ref().is_some_and(|(keys, _)| keys.iter().any(|it| it.text() == Some(text)));
            let is_impossible =
                is_impossible && !is_declared && !(found.usage == Usage::Key && is_read_by_name(program, origin, text));
            let (is_impossible, is_misnamed) = match judge.in_column(carried, atom) {
                InColumn::Name(_) => (false, false),
                InColumn::Misnamed => (true, true),
                InColumn::Same => (is_impossible, false),
            };
            let named = Named {
                text,
                origin: program.extent(origin),
                is_bare: !judge.origins.is_owned(origin),
                is_impossible,
                is_listed,
                is_misnamed,
            };
            names.extend((!text.is_empty()).then_some(named));
        }
        if names.iter().any(|it| it.is_impossible) && is_added_if_absent(program, found.user) {
            return None;
        }
        let mut lacks = Vec::new();
        // A type such as `Partial<Record<Kind, string>>` says that keys may be missing.
        if table.is_some() && declared.as_ref().is_none_or(|(_, is_partial)| !is_partial) {
            let needed = subject.iter().filter(|atom| match atom {
                Atom::Text { text, .. } => !text.is_empty(),
                _ => is_ours(*atom) && atom.text().is_some_and(|text| listed.value(&text).is_some()),
            });
            lacks.extend(needed.filter_map(Atom::text).filter(|text| lacks_key(&strings, *text)));
        }
        // If the table's keys are an owner's, it is that owner which lacks the value.
        let is_owned = |key: Atom| matches!(key, Atom::Text { origin, .. } if judge.origins.is_owned(origin));
        if let Some((keys, _)) = declared.filter(|(keys, _)| !keys.is_empty() && keys.iter().all(is_owned)) {
            lacks.retain(|text| !lacks_key(&keys, *text) || listed.decode(text).is_none());
        }
        // A key that is declared to be one of a few values needs no entry for the others.
        if let Some(allowed) = (!lacks.is_empty()).then(|| judge.declared_strings(found.operand())).flatten() {
            lacks.retain(|text| !lacks_key(&allowed, *text) || listed.decode(text).is_none());
        }
        if !lacks.is_empty() {
            if has_fallback(program, found.user) {
                let own = fallback_key(program, found);
                lacks.retain(|text| Some(*text) == own && listed.decode(text).is_none());
            }
            let full = (!lacks.is_empty()).then(|| judge.aside(|judge| choice(judge, found))).flatten();
            lacks.retain(|text| {
                full.as_ref().is_some_and(|full| full.table.is_some() && lacks_key(&full.strings, *text))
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
            untranslated: Vec::new(),
            way: notes(judge, trail),
        })
    }

    /// The site of a field in a pattern or a filter, such as `{ kind: "a" }`, which tests the slot for `values`.
    pub(super) fn of_pattern(judge: &mut Tracer, carried: Carried, at: At, values: &Values) -> Option<Self> {
        let (program, vocabulary) = (judge.program, carried.vocabulary);
        let listed = super::operators::tested(judge, values);
        let wired = judge.wire(&listed);
        let named = |atom| {
            let Atom::Text { text, origin } = atom else { return None };
            let (is_bare, is_impossible) =
                (!judge.origins.is_owned(origin), judge.slots.registry[vocabulary].decode(&text).is_none());
            let named = Named {
                text,
                origin: program.extent(origin),
                is_bare,
                is_impossible,
                is_listed: false,
                is_misnamed: false,
            };
            (!text.is_empty()).then_some(named)
        };
        let names: Vec<Named> = wired.iter().filter_map(named).collect();
        let (extent, (reads, table, lacks, untranslated, way)) = (program.extent(at), Default::default());
        (!names.is_empty()).then_some(Self {
            vocabulary,
            extent,
            reads,
            names,
            is_lookup: false,
            table,
            lacks,
            untranslated,
            way,
        })
    }

    pub(super) fn absorb(&mut self, other: Interpreter) {
        self.reads.extend(other.reads);
        self.untranslated.extend(other.untranslated);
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

/// What the operand holds, or if it is a list its elements.
fn held(judge: &mut Tracer, found: Use, context: Context) -> Values {
    judge.aside(|judge| {
        let values = judge.eval(found.operand(), context).flat_map(|atom| match atom {
            Atom::Object { at, context } if judge.shape(atom) == Some(Shape::Sequence) => {
                judge.part(at, context, Selector::Values)
            }
            other => other.into(),
        });
        judge.wire(&values)
    })
}

/// Whether a test of membership only keeps repeats out, as in `if code not in codes: codes.append(code)`.
fn is_added_if_absent(program: &Program, test: At) -> bool {
    let Kind::Test { test: Test::Within, subject, against: Some(collection) } = *program.kind(test) else {
        return false;
    };
    let is_same = |one: NodeId, other: NodeId| program.text(test.to(one)) == program.text(test.to(other));
    let module = program.module(test.unit);
    // The branch that the test decides is the nearest one that it is a part of.
    let outer = |node: &NodeId| module.users(*node).iter().copied().max();
    let branch =
        std::iter::successors(Some(test.node), outer).find(|it| matches!(module.kind(*it), Kind::Branch { .. }));
    branch.into_iter().flat_map(|it| module.within(module.node(it).span)).any(|node| match *module.kind(node) {
        Kind::Store { target, key: None, value, .. } => is_same(target, collection) && is_same(value, subject),
        _ => false,
    })
}

fn lacks_key(keys: &Values, text: Word) -> bool {
    !keys.is_open() && keys.iter().all(|key| key.text() != Some(text))
}

/// The strings that code tells apart in the value of `at`, whether or not that is a slot.
pub(crate) fn names_from(judge: &mut Tracer, at: At) -> Vec<Word> {
    let uses = judge.uses(at, Context::LIVE, Following::Value);
    uses.iter()
        .filter_map(|found| choice(judge, found))
        .flat_map(|it| it.strings.iter())
        .filter_map(Atom::text)
        .collect()
}

/// Each test of the value of `at` for some strings, with those and where they are spelt.
pub(crate) fn named_from(judge: &mut Tracer, at: At, context: Context) -> Vec<(At, Vec<(Word, At)>)> {
    let uses = judge.aside(|judge| judge.uses(at, context, Following::Value));
    let named = |found: Use| {
        let context = judge.rooted(found.context, Context::SEALED);
        let strings = judge.aside(|judge| choice(judge, Use { context, ..found }))?.strings;
        let text = |atom| if let Atom::Text { text, origin } = atom { Some((text, origin)) } else { None };
        let texts: Vec<_> = strings.iter().filter_map(text).filter(|it| !it.0.is_empty()).collect();
        (!texts.is_empty()).then_some((found.user, texts))
    };
    uses.iter().filter_map(named).collect()
}

/// The strings that a value is told apart by.
pub(crate) struct Choice {
    pub strings: Values,
    /// They are the keys of this table, which has no answer for others.
    pub table: Option<At>,
    is_listed: bool,
}

pub(crate) fn choice(judge: &mut Tracer, found: Use) -> Option<Choice> {
    let (at, context) = (found.user, found.context);
    let (containers, is_lookup) = match (found.usage, judge.program.kind(at)) {
        (
            Usage::Tested,
            Kind::Test { test: Test::Equals | Test::Coerced | Test::Identical, subject, against: Some(against) },
        ) => {
            return Some(compared_with(
                judge,
                at.to(if *subject == found.operand { *against } else { *subject }),
                context,
            ));
        }
        // `"a" in value` tests a list's elements, but a string's letters.
        (Usage::Tested, Kind::Test { test: Test::Within, subject, .. }) if *subject != found.operand => {
            let is_declared = judge.typing().is_collection(found.operand());
            let is_list = is_declared
                || judge.eval(found.operand(), context).iter().any(|atom| judge.shape(atom) == Some(Shape::Sequence));
            return is_list.then(|| compared_with(judge, at.to(*subject), context));
        }
        (Usage::Tested, Kind::Test { test: test @ (Test::Within | Test::HasKey), subject, against: Some(against) }) => {
            let containers = as_given(judge, context, &|judge, context| {
                let containers = judge.eval(at.to(*against), context);
                let gathered = containers.iter().find_map(|atom| match atom {
                    Atom::Object { at, .. }
                        if judge.is_sealed(context) && matches!(judge.program.kind(at), Kind::Parameter(_)) =>
                    {
                        Some(at)
                    }
                    _ => None,
                });
                gathered.map_or(containers.clone(), |at| Values::unknown(Reason::NoCaller, at))
            });
            let containers = containers.filter(|it| {
                // A record has keys, and no elements.
                *subject == found.operand && (*test == Test::HasKey || judge.shape(it) != Some(Shape::Record))
            });
            let left_out = containers.iter().filter_map(|it| subtracted(judge.program, it)).collect::<Vec<At>>();
            (left_out.into_iter().map(|it| judge.eval(it, context)).chain([containers]).collect(), false)
        }
        (Usage::Key, Kind::Read { target, .. }) => (judge.eval(at.to(*target), context), true),
        _ => return None,
    };
    let (mut strings, mut table) = (Values::default(), None);
    let mut is_closed = is_lookup;
    // `counts[key] += 1` stores under the key only once it has found it, so that store adds no key to the table.
    let module = judge.program.module(at.unit);
    let is_update = module.users(found.operand).iter().any(|user| matches!(module.kind(*user), Kind::Store { .. }));
    for container in containers.iter() {
        match (container, judge.shape(container)) {
            (Atom::Object { .. }, Some(Shape::Sequence)) if is_lookup => return None,
            (Atom::Object { at, context }, Some(Shape::Sequence)) => {
                strings.merge(judge.written_part(at, context, Selector::Values))
            }
            (Atom::Object { at, context }, _) => {
                // One that starts empty is a cache rather than a table.
                is_closed &= matches!(judge.program.kind(at), Kind::Object(it) if !it.total && !it.entries.is_empty());
                let keys = judge.written_part(at, context, Selector::Keys);
                strings.merge(keys.filter(|key| {
                    !is_update || !matches!(key, Atom::Vouched { .. }) || !is_spelt_out(judge.program, at)
                }));
                table.get_or_insert(at);
            }
            (Atom::Absent(_) | Atom::Vacant { .. }, _) => {}
            _ => is_closed = false,
        }
    }
    Some(Choice { strings: judge.wire(&strings), table: table.filter(|_| is_closed), is_listed: true })
}

fn compared_with(judge: &mut Tracer, other: At, context: Context) -> Choice {
    let strings = as_given(judge, context, &|judge, context| judge.eval(other, context));
    Choice { is_listed: strings.len() > 1, strings: judge.wire(&strings), table: None }
}

/// The answer in `context` or, if that leads to a parameter, with what the callers pass for it.
fn as_given(judge: &mut Tracer, context: Context, ask: &dyn Fn(&mut Tracer, Context) -> Values) -> Values {
    let (program, values) = (judge.program, ask(judge, context));
    let is_given =
        |atom: Atom| matches!(atom, Atom::Unknown { at, .. } if matches!(program.kind(at), Kind::Parameter(_)));
    if !values.iter().any(is_given) {
        return values;
    }
    let callers = judge.rooted(context, Context::LIVE);
    ask(judge, callers)
}

/// What was taken away to make a collection, as `{"a"}` is in `KINDS - {"a"}`.
fn subtracted(program: &Program, collection: Atom) -> Option<At> {
    let Atom::Object { at, .. } = collection else { return None };
    let Kind::Object(object) = program.kind(at) else { return None };
    let [Entry::Many(element)] = object.entries[..] else { return None };
    let Kind::Block(steps) = program.kind(at.to(element)) else { return None };
    let Kind::Branch { arms, .. } = program.kind(at.to(*steps.last()?)) else { return None };
    let Kind::Not(test) = *program.kind(at.to(arms.first()?.when?)) else { return None };
    match *program.kind(at.to(test)) {
        Kind::Test { test: Test::Within, against, .. } => against.map(|it| at.to(it)),
        _ => None,
    }
}

/// Whether a literal lists its entries, where a comprehension or a copy computes them.
fn is_spelt_out(program: &Program, table: At) -> bool {
    let is_spelt = |entry: &Entry| {
        entry.key().is_some_and(|key| matches!(program.kind(table.to(key)), Kind::Text(_) | Kind::Read { .. }))
    };
    matches!(program.kind(table), Kind::Object(object) if object.entries.iter().all(is_spelt))
}

/// Whether the file that spells `key` also reads `name` directly, as in `TABLE["default"]`. Such an entry is of use
/// even though no value of the slot selects it.
fn is_read_by_name(program: &Program, key: At, name: Word) -> bool {
    let mut sources =
        program.sources.with_pieces(program.sources.top(key.unit)).filter(|it| program.sources.holds(*it, &name));
    sources.any(|source| {
        let module = program.module(source);
        module
            .spelling(name)
            .iter()
            .flat_map(|text| module.users(*text))
            .any(|user| matches!(module.kind(*user), Kind::Read { .. }))
    })
}
