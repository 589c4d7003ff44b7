//! The attributes of instances and classes: defaults, constructors' arguments, and every store.
//!
//! Instances are told apart by the call that constructed them, so `Job("a").kind` is not `Job("b").kind`. A store
//! through a receiver that is only known to be some `Job`, or is not known at all, counts for every one.

use super::call::Effort;
use super::question::Question;
use super::value::Closure;
use super::{Atom, Context, Selector, Step, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

/// How many constructors one construction is followed through.
const MAX_CONSTRUCTORS: usize = 16;

impl Tracer<'_> {
    /// What `holder` can have under `name`, from its class's body, its constructor and every store. Getters are not
    /// run.
    pub(super) fn stored_attribute(&mut self, holder: Atom, name: Word) -> Values {
        let (Atom::Instance { class: home, .. } | Atom::Class { at: home, .. } | Atom::Member { class: home, .. }) =
            holder
        else {
            return Values::default();
        };
        self.values(Question::Attribute(holder, name), home, &|tracer| {
            let classes = tracer.classes_of(holder);
            let is_exact = !matches!(holder, Atom::Instance { made: None, .. } | Atom::Class { exact: false, .. });
            if !is_exact && !tracer.has_whole_family(home) || !tracer.afford(classes.len()) {
                return Values::unknown(Reason::Limit, home);
            }
            let (mut values, mut seen) = (Values::default(), Vec::new());
            for class in classes.iter().copied() {
                let definers = tracer.definers(class, name, None);
                let receiver = match holder {
                    _ if class == home => holder,
                    Atom::Class { .. } => Atom::Class { at: class, exact: false },
                    _ => Atom::Instance { class, made: None },
                };
                let defined = tracer.defined(class, name, None, receiver);
                let is_code = |atom| matches!(atom, Atom::Function(_) | Atom::Class { .. });
                let is_method = !defined.is_empty() && defined.iter().all(is_code);
                let is_class = matches!(holder, Atom::Class { .. });
                if !is_method && tracer.is_opaque(class) || is_class && defined.is_empty() && !definers.is_empty() {
                    values.add(Atom::Unknown { reason: Reason::DynamicAttribute, at: class });
                }
                let given = tracer.constructed_field(holder, class, name).unwrap_or(Atom::Missing.into());
                values.merge(given.filter(|atom| atom != Atom::Missing || defined.is_empty()));
                if given.contains(Atom::Missing) && !seen.contains(&definers) {
                    values.merge(defined);
                    seen.push(definers);
                }
            }
            values.merge(tracer.stores(holder, &classes, name));
            if tracer.program.language(home.unit).traits().has_distant_methods
                && values.iter().any(|it| matches!(it, Atom::Function(_)))
            {
                return values.filter(|atom| {
                    atom != Atom::Missing && atom != Atom::Unknown { reason: Reason::DynamicAttribute, at: home }
                });
            }
            // The language gives classes and instances attributes of its own, such as a name.
            match values.only() {
                Some(Atom::Missing) => values.with(Atom::Unknown { reason: Reason::DynamicAttribute, at: home }),
                _ => values,
            }
        })
    }

    /// What a record's constructor is given for a field.
    fn constructed_field(&mut self, holder: Atom, class: At, name: Word) -> Option<Values> {
        let Atom::Instance { made, .. } = holder else { return None };
        let Some(signature) = self.record_signature(class) else {
            // A constructor that is written out may still pass the field to a record's own.
            let program = self.program;
            let has_it = |it: &Class| {
                matches!(it.form, Form::Record { .. })
                    && it.fields.iter().any(|field| field.name == name && field.annotation.is_some())
            };
            let record = self.lineage(class).into_iter().skip(1).find(|at| program.class(*at).is_some_and(has_it))?;
            return Some(Values::unknown(Reason::DynamicAttribute, record).with(Atom::Missing));
        };
        let position = signature.named(name)?;
        let (calls, mut values) = match made {
            Some(call) => (vec![call], Values::default()),
            None => {
                let constructions = self.constructions(class);
                let (calls, unknown) = self.calls_among(&constructions, Context::ANY, class);
                // A base that only its subclasses are made from has no instances of its own.
                let is_abstract = constructions.iter().next().is_none() && self.family(class).len() > 1;
                (calls.iter().map(|call| (call.site, call.context)).collect(), unknown.filter(|_| !is_abstract))
            }
        };
        for (site, context) in calls {
            let supplies = signature.supplies(self.program.arguments(site), position);
            values.merge(self.supplied(&supplies, name, site, context));
        }
        Some(values)
    }

    /// The functions that construct an instance of `class`, bound to it.
    pub fn constructors(&mut self, class: At, instance: Atom) -> Values {
        let name = self.program.class(class).map(|class| class.constructor).unwrap_or_default();
        self.defined(class, name, None, instance)
    }

    /// The activations of the constructors that made `instance`, each with its function.
    fn constructing(&mut self, instance: Atom) -> Vec<(At, Context)> {
        let Atom::Instance { class, made: Some((site, context)) } = instance else { return Vec::new() };
        let mut waiting = vec![(self.constructors(class, instance), site, context)];
        let mut frames = Vec::new();
        while let Some((callees, site, context)) = waiting.pop() {
            for callee in callees.iter() {
                let Atom::Function(closure) = callee else { continue };
                let Some(function) = self.program.function(closure.at).filter(|it| it.role == Role::Constructor) else {
                    continue;
                };
                if frames.len() == MAX_CONSTRUCTORS {
                    return Vec::new();
                }
                let (frame, module) = (self.enter(site, context, closure), self.program.module(closure.at.unit));
                frames.push((closure.at, frame));
                let mentions = module
                    .spelling(function.name)
                    .iter()
                    .filter(|id| module.function(module.node(**id).function).node == function.node);
                for call in mentions.flat_map(|key| module.users(*key)).filter_map(|read| module.call_of(*read)) {
                    waiting.push((
                        self.dispatch(closure.at.to(call), frame, Effort::Quick).callees,
                        closure.at.to(call),
                        frame,
                    ));
                }
            }
        }
        frames
    }

    /// What the program's stores can put into the attribute `name` of `holder`, whose possible classes are given. They
    /// are found by the attribute's name, and then filtered by their receivers.
    fn stores(&mut self, holder: Atom, classes: &[At], name: Word) -> Values {
        let Some(home) = classes.first().copied() else { return Values::default() };
        let is_tuple = self.program.class(home).is_some_and(|it| it.form == Form::Record { indexable: true });
        let mut stores = self.accesses(home, name, if is_tuple { Intent::Replace } else { Intent::Assign });
        // A constructor's parameter can declare a property, with no assignment in the text.
        let own = self.lineage_files(classes);
        stores.merge(&self.accesses_in(&own, name));
        for class in classes {
            stores.merge(&self.afresh(|tracer| tracer.reflections(*class)));
        }
        if !self.afford(stores.iter().count() / 2) {
            return Values::unknown(Reason::Limit, home);
        }
        let (mut values, mut frames) = (Values::default(), None);
        for store in stores.iter() {
            let at = store.user;
            let target = match *self.program.kind(at) {
                _ if let Some((reason, at)) = store.escape() => {
                    values.add(Atom::Unknown { reason, at });
                    continue;
                }
                // Nothing can be stored in a tuple. Only `row._replace(kind=x)` counts, which is modelled as a store
                // into `row`.
                Kind::Store { key: Some(key), .. } if is_tuple && !self.is_modelled_keyword(at, key) => continue,
                Kind::Store { target, access: Access::Attribute | Access::Property, .. }
                | Kind::Merge { target, .. } => at.to(target),
                _ => continue,
            };
            let function = at.to(self.program.enclosing(at).node);
            let frames: &Vec<(At, Context)> = frames.get_or_insert_with(|| self.constructing(holder));
            let mut contexts: Vec<Context> =
                frames.iter().filter(|(own, _)| *own == function).map(|(_, frame)| *frame).collect();
            if contexts.is_empty()
                || self
                    .eval(target, Context::SEALED)
                    .only()
                    .is_none_or(|it| !matches!(it, Atom::Instance { made: None, .. }))
            {
                contexts = self.inherited_runs(function, target, classes).unwrap_or(vec![store.context]);
            }
            for context in contexts {
                if !self.runs(at, context) {
                    continue;
                }
                let receivers =
                    self.likely_receivers(target, context).filter(|it| self.may_affect(it, holder, classes));
                if !receivers.is_empty() {
                    let stored = self.written(at, name, context).flat_map(|it| self.as_read(it, &receivers, holder));
                    values.merge(self.through(stored, at, Step::Stored));
                }
            }
        }
        values
    }

    /// The runs of a base's constructor that make an instance of one of `classes`, if `target` is its receiver and all
    /// of them are seen. Those for the base's other subclasses are left out.
    fn inherited_runs(&mut self, function: At, target: At, classes: &[At]) -> Option<Vec<Context>> {
        let base = function.to(self.program.function(function).filter(|it| it.role == Role::Constructor)?.owner?);
        if classes.contains(&base)
            || self.eval(target, Context::SEALED).only() != Some(Atom::Instance { class: base, made: None })
        {
            return None;
        }
        let mut runs = Vec::new();
        for class in classes.iter().copied() {
            if !self.descends(class, base) {
                continue;
            }
            for made in self.constructions(class).iter() {
                let is_seen = made.escape().is_none() && self.afford(1);
                let frames =
                    self.constructing(Atom::Instance { class, made: is_seen.then_some((made.user, made.context)) });
                let before = runs.len();
                runs.extend(frames.into_iter().filter(|(own, _)| *own == function).map(|(_, frame)| frame));
                (runs.len() > before).then_some(())?;
            }
        }
        Some(runs).filter(|it| !it.is_empty())
    }

    /// What `holder` gives for a value that was stored through one of `receivers`. A function that is
    /// stored in a class is a method of its instances.
    fn as_read(&mut self, stored: Atom, receivers: &Values, holder: Atom) -> Values {
        let Atom::Function(closure @ Closure { receiver: None, .. }) = stored else { return stored.into() };
        let is_instance = !matches!(holder, Atom::Class { .. });
        if self.takes_this(closure.at) || is_instance && self.is_distant_method(closure.at) {
            return self.bound(closure, holder);
        }
        let may_bind = is_instance && !self.program.language(closure.at.unit).traits().has_distant_methods;
        receivers.flat_map(|receiver| match receiver {
            Atom::Class { .. } if may_bind => self.bound(closure, holder),
            Atom::Unknown { .. } if may_bind => self.bound(closure, holder).with(stored),
            _ => stored.into(),
        })
    }

    /// Whether it is a method that is written apart from its class, as in a Rust `impl` block, and stored into it.
    pub(super) fn is_distant_method(&self, at: At) -> bool {
        let is_method = |it: &Function| it.owner.is_none() && it.role == Role::Plain && !it.name.is_empty();
        self.program.language(at.unit).traits().has_distant_methods && self.program.function(at).is_some_and(is_method)
    }

    /// Whether a store is the model of a library call's keyword `key`, such as `kind` in `row._replace(kind=x)`.
    fn is_modelled_keyword(&self, store: At, key: NodeId) -> bool {
        let module = self.program.module(store.unit);
        module.modelling(store.node).is_some_and(|call| module.kind(call).has_key(key))
    }

    /// What a store or merge writes under `name`.
    pub(super) fn written(&mut self, at: At, name: Word, context: Context) -> Values {
        match *self.program.kind(at) {
            Kind::Merge { source, .. } => {
                self.spread(at.to(source), context, Selector::Key(name)).filter(|atom| atom != Atom::Missing)
            }
            Kind::Store { key: Some(key), value, .. } => {
                let contexts = self.assume(at.to(key), name, context);
                contexts.into_iter().map(|context| self.eval(at.to(value), context)).collect()
            }
            _ => Values::default(),
        }
    }

    /// Whether a store through `receiver` can show in `holder`, whose possible classes are given.
    fn may_affect(&mut self, receiver: Atom, holder: Atom, classes: &[At]) -> bool {
        match (receiver, holder) {
            (Atom::Instance { made: Some((one, _)), .. }, Atom::Instance { made: Some((other, _)), .. }) => {
                one == other
            }
            (Atom::Instance { .. }, Atom::Class { .. }) => false,
            _ => self.may_be_of(receiver, classes),
        }
    }

    /// Whether `receiver` may be one of `classes` or their instances, or a class that they inherit from.
    pub(super) fn may_be_of(&mut self, receiver: Atom, classes: &[At]) -> bool {
        match receiver {
            Atom::Instance { class, made: Some(_) } | Atom::Member { class, .. } => classes.contains(&class),
            Atom::Instance { class, .. } | Atom::Class { at: class, .. } => {
                classes.iter().any(|own| self.descends(*own, class))
            }
            Atom::Super { receiver, .. } => self.may_be_of(self.atom(receiver), classes),
            Atom::Unknown { .. } => true,
            _ => false,
        }
    }
}
