//! Inheritance: a class's bases and subclasses, and which of them defines a name.

use std::collections::BTreeSet;

use super::question::Question;
use super::uses::Uses;
use super::{Atom, Context, Following, Signature, Tracer, Usage, Use, Values};
use crate::program::At;
use crate::sources::UnitId;
use vocable_ir::*;

fn classes(values: &Values) -> Vec<At> {
    values.iter().filter_map(|atom| if let Atom::Class { at, .. } = atom { Some(at) } else { None }).collect()
}

fn base(library: &Library, name: &str) -> Option<Base> {
    let listed = library.senses(name).find_map(|it| if let Sense::Base(base) = it { Some(base) } else { None });
    listed.or(["Error", "Exception", "Enum", "Choices"].iter().any(|it| name.ends_with(it)).then_some(Base::Plain))
}

impl Tracer<'_> {
    fn bases(&mut self, class: At) -> Values {
        let bases = self.program.class(class).into_iter().flat_map(|class| &class.bases);
        bases
            .map(|base| self.afresh(|tracer| tracer.aside(|tracer| tracer.eval(class.to(*base), Context::ANY))))
            .collect()
    }

    /// The class, then all that it extends, in the scan or not.
    fn ancestors(&mut self, class: At) -> Values {
        self.values(Question::Lineage(class), class, &|tracer| {
            let inherited = tracer.bases(class).flat_map(|base| match base {
                Atom::Class { at, .. } => tracer.ancestors(at),
                other => other.into(),
            });
            [Atom::Class { at: class, exact: true }.into(), inherited].into_iter().collect()
        })
    }

    pub(super) fn lineage(&mut self, class: At) -> Vec<At> {
        classes(&self.ancestors(class))
    }

    /// The units that define `classes` and all that they extend, in order.
    pub(super) fn lineage_files(&mut self, classes: &[At]) -> Vec<UnitId> {
        let units: BTreeSet<UnitId> = classes.iter().flat_map(|it| self.lineage(*it)).map(|it| it.unit).inserted();
        Vec::from_iter(units)
    }

    pub(super) fn descends(&mut self, class: At, ancestor: At) -> bool {
        class == ancestor || self.ancestors(class).contains(Atom::Class { at: ancestor, exact: true })
    }

    /// The class and its subclasses in the scan, with an unknown if the search for them was cut short.
    fn heirs(&mut self, class: At) -> Values {
        // In Rust, only a trait has heirs.
        let is_data =
            self.program.class(class).is_some_and(|it| matches!(it.form, Form::Enum(_) | Form::Record { .. }));
        if is_data && self.program.language(class.unit).traits().enforces_types {
            return Atom::Class { at: class, exact: true }.into();
        }
        self.afresh(|tracer| {
            tracer.values(Question::Family(class), class, &|tracer| {
                let (mut family, mut waiting) = (Values::from(Atom::Class { at: class, exact: true }), vec![class]);
                while let Some(parent) = waiting.pop() {
                    for found in tracer.uses(parent, Context::ANY, Following::Heirs).iter() {
                        let heir = Atom::Class { at: found.user, exact: true };
                        match found.usage {
                            Usage::Base if !family.contains(heir) => {
                                family.add(heir);
                                waiting.push(found.user);
                            }
                            Usage::Escape(reason) => family.add(Atom::Unknown { reason, at: found.user }),
                            _ => {}
                        }
                    }
                }
                family
            })
        })
    }

    pub fn family(&mut self, class: At) -> Vec<At> {
        classes(&self.heirs(class))
    }

    pub(super) fn has_whole_family(&mut self, class: At) -> bool {
        !self.heirs(class).is_open()
    }

    /// What the language's library table says of each base outside the scan. Those that add no attributes, such as
    /// `object` and `ABC`, are left out.
    pub(super) fn foreign_bases(&mut self, class: At) -> Vec<Option<Base>> {
        let ancestors = self.ancestors(class);
        let kind = |atom| match atom {
            Atom::Class { .. } | Atom::Absent(_) | Atom::Vacant { .. } => None,
            Atom::External { name, at } => Some(base(&self.program.models(at.unit).library, &name)),
            _ => Some(None),
        };
        ancestors.iter().filter_map(kind).filter(|kind| *kind != Some(Base::Plain)).collect()
    }

    /// Whether code that is not followed can give an instance attributes.
    pub(super) fn is_opaque(&mut self, class: At) -> bool {
        let program = self.program;
        !self.foreign_bases(class).is_empty()
            || self.lineage(class).iter().any(|it| program.class(*it).is_some_and(|it| it.intercepts))
    }

    /// Whether only code that names the class, or sets attributes in bulk, can make a mapping into an instance. That
    /// takes a class with no library above it, no subclass, and no use as a value.
    pub fn is_closed_to_mappings(&mut self, class: At) -> bool {
        let is_plain = |it: &Class| it.form != Form::Structural;
        self.program.language(class.unit).traits().has_open_modules
            && self.program.class(class).is_some_and(is_plain)
            && self.lineage(class).len() == 1
            && !self.is_opaque(class)
            && self.heirs(class).len() == 1
            && self.constructions(class).iter().all(|it| it.escape().is_none() && self.names_class(it.user, class))
    }

    fn names_class(&self, at: At, class: At) -> bool {
        self.program.class(class).is_some_and(|it| self.program.sources.index.holds(at.unit, &it.name))
    }

    /// Whether an instance may be a string, or be written out as one.
    pub fn may_extend_text(&mut self, class: At) -> bool {
        self.program.class(class).is_some_and(|it| self.program.language(class.unit).is_transparent(it))
            || self.foreign_bases(class).iter().any(|kind| kind.is_none())
    }

    /// The classes whose own `name` a lookup in `class` may find: the first on each line of descent.
    /// With `after`, the lookup is that of `super` in a method of that class.
    pub fn definers(&mut self, class: At, name: Word, after: Option<At>) -> Vec<At> {
        let program = self.program;
        let fields = |at: At| {
            program
                .class(at)
                .into_iter()
                .flat_map(|it| &it.fields)
                .filter(move |it| it.name == name && it.value.is_some())
        };
        let mut waiting = vec![class];
        let (mut found, mut seen) = (Vec::new(), Vec::new());
        while let Some(current) = waiting.pop() {
            if seen.contains(&current) {
                continue;
            }
            seen.push(current);
            let is_passed = after.is_some_and(|after| self.descends(current, after));
            found.extend((!is_passed && fields(current).next().is_some()).then_some(current));
            // A private name in a subclass is another attribute, and hides nothing.
            let is_private = program.language(current.unit).is_private(&name);
            if is_passed || is_private || fields(current).all(|field| field.place == Place::Class) {
                waiting.extend(classes(&self.bases(current)).into_iter().rev());
            }
        }
        // What a base's initialiser puts on the instance hides a subclass's method.
        if after.is_none() && found.iter().any(|it| fields(*it).any(|field| field.place == Place::Instance)) {
            let lineage = self.lineage(class);
            let is_initialised = |at: &At| {
                let values = fields(*at).filter(|it| it.place == Place::Instance).filter_map(|it| it.value);
                values.into_iter().any(|value| self.method_under(at.to(value)).is_none())
            };
            if !found.iter().all(is_initialised) {
                found.extend(
                    lineage.into_iter().filter(|it| !found.contains(it) && is_initialised(it)).collect::<Vec<_>>(),
                );
            }
        }
        found
    }

    pub(super) fn superclass(&mut self, at: At, receiver: NodeId, context: Context) -> Values {
        let module = self.program.module(at.unit);
        let outward = std::iter::successors(Some(module.node(at.node).function), |id| {
            (*id != FunctionId::TOP).then(|| module.function(*id).parent)
        });
        let owner = outward.filter_map(|id| module.function(id).owner).map(|owner| at.to(owner)).next();
        let Some(after) = owner.filter(|owner| self.program.class(*owner).is_some()) else {
            return Values::unknown(Reason::Unsupported, at);
        };
        self.eval(at.to(receiver), context).flat_map(|atom| match atom {
            Atom::Instance { .. } | Atom::Class { .. } | Atom::Member { .. } => {
                Atom::Super { after, receiver: self.intern(atom) }.into()
            }
            _ => Atom::Super { after, receiver: self.intern(Atom::Instance { class: after, made: None }) }.into(),
        })
    }

    /// The calls of exactly this class, and the places where it gets out of sight.
    pub fn constructions(&mut self, class: At) -> Uses {
        let mut found = Uses::default();
        let mut starts = vec![class];
        // Its methods, and those it inherits, can construct it without naming it: `cls(…)` or `type(self)(…)`.
        for holder in self.lineage(class) {
            let module = self.program.module(holder.unit);
            let methods =
                module.functions.iter().filter(|it| it.owner == Some(holder.node) && it.role == Role::OfClass);
            starts.extend(methods.filter_map(|method| Some(holder.to(method.parameters.first()?.node))));
            let inside = module.within(module.node(holder.node).span);
            starts.extend(inside.filter(|id| matches!(module.kind(*id), Kind::ClassOf(_))).map(|id| holder.to(id)));
        }
        for start in starts {
            for one in self.uses(start, Context::ANY, Following::Callable).iter() {
                match one.usage {
                    Usage::Callee { .. } => found.add(Use { usage: Usage::Callee { bound: true }, ..one }),
                    Usage::Escape(_) => found.add(one),
                    _ => {}
                }
            }
        }
        found
    }

    /// The `super().__init__(…)` calls in a class's body, if no base spells that constructor out. A dataclass's
    /// generated one is called so.
    pub fn calls_of_base_constructor(&mut self, class: At) -> Vec<Use> {
        let (program, module) = (self.program, self.program.module(class.unit));
        let name = program.class(class).map(|class| class.constructor).unwrap_or_default();
        if !self.definers(class, name, Some(class)).is_empty() {
            return Vec::new();
        }
        let call = |read: Use| match module.kind(read.user.node) {
            Kind::Read { target, .. } if matches!(module.kind(*target), Kind::Super(_)) => {
                Some(Use { user: class.to(module.call_of(read.user.node)?), ..read })
            }
            _ => None,
        };
        let reads = self.accesses_in(&[class.unit], name);
        reads.iter().filter(|read| program.extent(class).contains(program.extent(read.user))).filter_map(call).collect()
    }

    /// The fields that a record's generated constructor takes, as a dataclass's does. `None` if the class is no record,
    /// or a constructor that is written out applies instead.
    pub fn record_signature(&mut self, class: At) -> Option<Signature> {
        let program = self.program;
        let mut records: Vec<&Class> = self.lineage(class).into_iter().filter_map(|at| program.class(at)).collect();
        records.retain(|it| matches!(it.form, Form::Record { .. }));
        let nearest = *records.first()?;
        let written = self.definers(class, nearest.constructor, None);
        // A record's constructor replaces one that it inherits.
        let is_replaced =
            |definer: &At| program.class(class).is_some_and(|own| std::ptr::eq(own, nearest)) && *definer != class;
        if !written.iter().all(is_replaced) {
            return None;
        }
        let mut parameters = indexmap::IndexMap::new();
        for field in records.iter().rev().flat_map(|record| &record.fields) {
            match field.place {
                Place::Positional => parameters.insert(field.name, Binding::PositionOrKeyword),
                Place::Instance => parameters.insert(field.name, Binding::Keyword),
                _ => None,
            };
        }
        Some(Signature::of_fields(parameters.into_iter().collect()))
    }
}
