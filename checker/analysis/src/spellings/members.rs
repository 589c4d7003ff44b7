//! The member that stands for a string, as `Status.PAID` does, and the code that names it.

use vocable_ir::*;

use super::{Form, Spelling, Standing, form, nodes_near};
use crate::analysis::Analysis;
use crate::program::{At, Extent, Space};
use crate::trace::{Atom, Context, Tracer};

pub struct Member {
    pub name: Word,
    /// What its enum, class or object is called.
    pub holder: &'static str,
    /// The name of each member there, with its string if that is spelt out.
    pub all: Vec<(Word, Option<Word>)>,
    /// Its own name first. A [`Standing::Doubtful`] one may be another's.
    pub spellings: Vec<Spelling>,
    /// What stands between it and the member before, if it takes its string from there: `#[serde(rename = "paid")]`.
    pub attributes: Option<Mark>,
    /// What stands for its string, if that follows from its name.
    pub derived: Option<Mark>,
}

/// The key and the value of each member.
type Pairs = Vec<(NodeId, NodeId)>;

impl Analysis {
    /// The enum, class or object that has the string at `at` as a member, and that member's name.
    pub fn member_at(&self, at: At) -> Option<(At, Word)> {
        let (holder, pairs, position) = self.holder_of(at)?;
        Some((holder, self.program.literal(at.to(pairs[position].0))?))
    }

    /// That holder, with its members, and the position of this one.
    fn holder_of(&self, at: At) -> Option<(At, Pairs, usize)> {
        let (program, module, span) = (&*self.program, self.program.module(at.unit), self.program.node(at).span);
        let is_owner = |holder: At| {
            let mut definitions = self.owners.iter().flat_map(|it| &it.definitions);
            definitions.any(|it| program.extent(it.0).contains(program.extent(holder)))
        };
        // An enum comes before the record that holds its tag.
        let enums = module.ids().filter(|it| program.enum_form(at.to(*it)).is_some());
        enums.chain(module.ids()).map(|it| at.to(it)).find_map(|holder| {
            let pairs: Pairs = match program.kind(holder) {
                Kind::Class(class) if self.is_owned(at) || matches!(class.form, vocable_ir::Form::Enum(_)) => {
                    class.fields.iter().filter_map(|it| Some((it.key, it.value?))).collect()
                }
                Kind::Object(object) if object.defines || is_owner(holder) => {
                    object.entries.iter().filter_map(|it| Some((it.key()?, it.value()))).collect()
                }
                _ => return None,
            };
            let position = pairs.iter().position(|it| module.node(it.1).span.contains(span))?;
            Some((holder, pairs, position))
        })
    }

    /// The member that has the string at `at`, if an enum or an owner names it after that string.
    pub fn member_with(&self, at: At) -> Option<Member> {
        let (program, module, span) = (&*self.program, self.program.module(at.unit), self.program.node(at).span);
        let (text, (holder, pairs, position)) = (program.literal(at)?, self.holder_of(at)?);
        let key = at.to(pairs[position].0);
        let (name, own) = (program.literal(key).filter(|it| folded(it) == folded(&text))?, program.node(key).span);
        let spelling =
            |at: At, form, standing| Spelling { mark: program.mark(program.extent(at)), at: Some(at), form, standing };
        let mut spellings = vec![spelling(key, form(program, key), Standing::Certain)];
        let mut tracer = self.tracer().trusting();
        for other in nodes_near(program, &name).filter(|it| program.extent(*it) != program.extent(key)) {
            let found = match *program.kind(other) {
                Kind::Text(own) if own == name => {
                    self.as_key(&mut tracer, other, holder).map(|it| (form(program, other), it))
                }
                Kind::Variable(id) if program.module(other.unit).variable(id).name == name => {
                    is_member(&mut tracer, other, id, holder).then_some((Form::Name, Standing::Certain))
                }
                _ => None,
            };
            let is_spelt = program.text(other).contains(name.as_str());
            spellings.extend(found.filter(|_| is_spelt).map(|(form, standing)| spelling(other, form, standing)));
        }
        let before =
            position.checked_sub(1).map_or(program.node(holder).span.start, |it| module.node(pairs[it].0).span.end);
        let attributes = Extent { unit: at.unit, span: Span { start: before, end: own.start } };
        let entry =
            |(key, value): &(NodeId, NodeId)| Some((module.kind(*key).literal()?, module.kind(*value).literal()));
        Some(Member {
            name,
            holder: program.symbol_at(program.extent(holder)).rsplit('.').next()?,
            all: pairs.iter().filter_map(entry).collect(),
            spellings,
            derived: (own == span || program.text(at).ends_with("auto()")).then(|| program.mark(program.extent(at))),
            attributes: (own == span && before < own.start).then(|| program.mark(attributes)),
        })
    }

    /// Whether a string that has the member's name picks it from `holder`. `None` if it is something else's.
    fn as_key(&self, tracer: &mut Tracer, at: At, holder: At) -> Option<Standing> {
        let (program, module) = (&*self.program, self.program.module(at.unit));
        let target = module.users(at.node).iter().find_map(|it| match *module.kind(*it) {
            Kind::Read { target, key, .. } if key == at.node => Some(at.to(target)),
            _ => None,
        });
        // `getattr(Status, "PAID")`, or what a column holds that stores members by name.
        let Some(target) = target else {
            let is_like_one = program.language(at.unit).conventions().names_member(&program.literal(at)?);
            return (is_like_one && form(program, at) == Form::Text).then_some(Standing::Doubtful);
        };
        let is_holder = |it: At| it == holder || program.class(it).is_some() && program.ancestry(it).contains(&holder);
        let named = program.definitions(target, Space::Values);
        if named.iter().any(|it| is_holder(*it)) {
            return Some(Standing::Certain);
        }
        let values = tracer.aside(|it| it.receivers(target, Context::ANY));
        let is_it = |atom| match atom {
            Atom::Class { at, .. } | Atom::Object { at, .. } => is_holder(at),
            Atom::Instance { class, .. } | Atom::Member { class, .. } => is_holder(class),
            _ => false,
        };
        match values.iter().filter(|it| is_it(*it)).count() {
            0 => (values.is_open() || values.is_empty() && named.is_empty()).then_some(Standing::Doubtful),
            _ if values.iter().all(|it| is_it(it) || it.is_absent()) => Some(Standing::Certain),
            _ => Some(Standing::Doubtful),
        }
    }
}

/// Whether a bare name is the member: in the body of its class, or after Rust's `use Status::*`.
fn is_member(tracer: &mut Tracer, read: At, id: VariableId, holder: At) -> bool {
    let program = tracer.program;
    let variable = program.module(read.unit).variable(id);
    if program.language(read.unit).traits().has_fixed_items {
        return tracer
            .eval(read, Context::ANY)
            .iter()
            .any(|it| matches!(it, Atom::Member { class, .. } if class == holder));
    }
    let is_inside = |it: &NodeId| program.extent(holder).contains(program.extent(read.to(*it)));
    variable.function == program.node(holder).function && variable.assignments.first().is_some_and(is_inside)
}
