//! The parts of a type: its members by name, and its elements.

use vocable_semantics::Term;

use super::{Env, Loss, Question, Ty, TypeId, Types, Typing};
use crate::program::At;
use vocable_ir::*;

/// A longer dotted name is in no table.
const MAX_DOTS: usize = 5;
/// Of a longer list, only so many entries are typed.
const MAX_ENTRIES: usize = 40;

impl Typing<'_> {
    /// The part of `holders` under `name`, as the read at `at` finds it. An arm that lacks it adds nothing.
    pub fn member(&mut self, holders: &Types, name: Word, access: Access, at: At, env: Env) -> Types {
        let own = self.having(holders, name);
        let found = self.each(&self.with_fields(&own), &mut |this, arm| this.member_of(arm, name, access, at, env));
        let is_lost = found.clone().some().is_none() && holders.clone().some().is_some();
        if is_lost { self.unknown(at, Loss::Member) } else { found }
    }

    /// `holders`, without a library's own part if its table lists the member, as `{ input: I } | own` does `input`.
    pub(super) fn having(&mut self, holders: &Types, name: Word) -> Types {
        let mut lists_it = |arm| matches!(self.ty(arm), Ty::Modelled(_)) && self.find(arm, name).is_some();
        let is_listed = holders.contains(TypeId::PLAIN) && holders.iter().any(&mut lists_it);
        holders.filter(|it| !is_listed || it != TypeId::PLAIN)
    }

    /// The part of `holders` under a key of these types.
    pub(super) fn indexed(&mut self, holders: &Types, keys: &Types, access: Access, at: At, env: Env) -> Types {
        let names: Option<Vec<Word>> =
            keys.iter().map(|key| if let Ty::Text(it) = self.ty(key) { Some(it) } else { None }).collect();
        match names.filter(|it| !it.is_empty()) {
            // A form's field may be named by a path.
            Some(names) if !matches!(self.program.kind(at), Kind::Read { access: Access::Item, .. }) => {
                let path = |name: Word| {
                    name.as_str()
                        .split('.')
                        .fold(holders.clone(), |all, it| self.member(&all, word(it), access, at, env))
                };
                names.into_iter().map(path).collect()
            }
            Some(names) => names.into_iter().map(|name| self.member(holders, name, access, at, env)).collect(),
            None => self.each(holders, &mut |this, arm| this.any_member(arm, keys, at)),
        }
    }

    fn any_member(&mut self, holder: TypeId, keys: &Types, at: At) -> Types {
        match self.ty(holder) {
            // `Page[Order]` gives a generic class its arguments, and an enum gives a member.
            Ty::Class(instance) if self.is_member(instance) => instance.into(),
            Ty::Class(_) | Ty::Named { .. } if self.has(keys, |it| matches!(it, Ty::Class(_))) => {
                let given = self.instances(keys);
                let given = self.join(given);
                self.with_argument(holder, given)
            }

            // A list of keys picks parts that may lie at any depth.
            _ if self.is_exact && self.has(keys, |it| matches!(it, Ty::Literal { .. })) => {
                self.unknown(at, Loss::Member)
            }
            Ty::Foreign { env, .. } => self.one(Ty::Foreign { at, env }),
            _ => self.element(&holder.into(), Part::Values, at),
        }
    }

    pub(super) fn member_of(&mut self, holder: TypeId, name: Word, access: Access, at: At, env: Env) -> Types {
        let position = name.parse::<i64>().ok();
        match self.ty(holder) {
            Ty::Text(_) => TypeId::PLAIN.into(),
            Ty::Field { .. } if name == MEMBER_VALUE => holder.into(),
            Ty::Instance { .. } if name == MEMBER_VALUE && self.is_exact && self.is_member(holder) => holder.into(),
            Ty::Field { of, .. } => {
                let inner = self.force(of);
                self.each(&inner, &mut |this, arm| this.member_of(arm, name, access, at, env))
            }
            Ty::Named { name: outer, .. } => self.library_name(outer, name, at, env),
            Ty::Module(target) => self.module_member(at, target, name),
            Ty::Variable(_) => {
                let bounds = self.bounds(holder, at);
                self.each(&bounds, &mut |this, arm| this.member_of(arm, name, access, at, env))
            }
            Ty::Fields { of, .. }
                if access != Access::Attribute || !self.program.language(at.unit).traits().has_open_modules =>
            {
                let inner = self.force(of);
                self.member(&inner, name, Access::Attribute, at, env)
            }
            Ty::Table(values)
                if access != Access::Attribute || !self.program.language(at.unit).traits().has_open_modules =>
            {
                self.built_in_member("map", holder, name, at).unwrap_or_else(|| self.force(values))
            }
            // A wrapper such as `Json<T>` is typed as what it holds, so taking that out changes nothing.
            Ty::List(_) | Ty::Table(_) | Ty::Instance { .. }
                if position == Some(0)
                    && access == Access::Attribute
                    && self.program.language(at.unit).traits().enforces_types =>
            {
                self.find(holder, name).unwrap_or(holder.into())
            }
            Ty::Tuple(_) | Ty::List(_) | Ty::Literal { .. } | Ty::Library { .. } | Ty::Instance { .. }
                if let Some(position) = position =>
            {
                let part = u32::try_from(position).map_or(Part::Values, Part::Nth);
                self.find(holder, name).unwrap_or_else(|| self.element_of(holder, part, at))
            }
            // A library's container may hold what was stored in it since it was made.
            Ty::Foreign { .. } if access == Access::Item || position.is_some() => self.one(Ty::Foreign { at, env }),
            Ty::Plain | Ty::Guess | Ty::Limit | Ty::Unknown { .. } | Ty::Foreign { .. } | Ty::Input { .. } => {
                holder.into()
            }
            _ => self
                .find(holder, name)
                .or_else(|| self.any_values(holder, name, at))
                .unwrap_or_else(|| self.undeclared(holder, access, at, env)),
        }
    }

    /// What the tables give any list, or any value, under `name`.
    pub(super) fn any_values(&mut self, holder: TypeId, name: Word, at: At) -> Option<Types> {
        let of = match self.ty(holder) {
            Ty::List(_) | Ty::Tuple(_) => "list",
            Ty::Literal { at, .. }
                if let Kind::Object(it) = self.program.kind(at)
                    && it.shape == Shape::Sequence =>
            {
                "list"
            }
            Ty::Table(_) | Ty::Literal { .. } => "map",
            _ => "",
        };
        self.built_in_member(of, holder, name, at).or_else(|| self.built_in_member("", holder, name, at))
    }

    /// A member that nothing declares. It may come from a base that is a mapping, or that is not known.
    fn undeclared(&mut self, holder: TypeId, access: Access, at: At, env: Env) -> Types {
        let instances = if let Ty::Class(of) = self.ty(holder) { self.force(of) } else { holder.into() };
        let lineage = self.each(&instances, &mut Self::lineage);
        if lineage.contains(TypeId::PLAIN) && matches!(self.ty(holder), Ty::Library { .. }) || self.is_member(holder) {
            return TypeId::PLAIN.into();
        }
        if access == Access::Item
            && let Ty::Instance { class, .. } = self.ty(holder)
            && self.program.class(class).is_some_and(|it| it.form != Form::Structural)
        {
            return self.element_of(holder, Part::Values, at);
        }
        self.each(&lineage, &mut |this, base| match this.ty(base) {
            // A member whose name is computed may be any.
            Ty::Instance { class, .. } => {
                let fields = this.program.class(class).into_iter().flat_map(|it| &it.fields);
                fields.filter(|it| it.name.starts_with('[')).filter_map(|it| this.find(base, it.name)).collect()
            }
            Ty::Table(values) => this.force(values),
            Ty::Library { class, .. } if this.models(at).library.means(&class, Sense::Base(Base::Plain)) => {
                Types::default()
            }
            // Whatever it has may be of the types that it was given.
            Ty::Library { arguments, .. }
                if base == holder && !this.items(arguments).is_empty() && !this.is_modelled(base) =>
            {
                base.into()
            }
            Ty::Library { .. } | Ty::Modelled(_) => this.one(Ty::Foreign { at, env }),
            ty if ty.is_lost() => base.into(),
            _ => Types::default(),
        })
    }

    /// Whether a table describes the class of a library's instance.
    pub fn is_modelled(&self, instance: TypeId) -> bool {
        let Ty::Library { class, at, .. } = self.ty(instance) else { return false };
        class == super::term::MAPPED || self.models(at).class_by_key(class).is_some()
    }

    fn library_name(&mut self, outer: Word, name: Word, at: At, env: Env) -> Types {
        let (models, dotted) = (self.models(at), word(&format!("{outer}.{name}")));
        if models.library.rows(&dotted).next().is_none() {
            if models.class(&outer).is_some() {
                let instances = self.library_type(outer, Vec::new(), at);
                if let Some(found) = instances.iter().find_map(|it| self.find(it, name)) {
                    return found;
                }
            }
            match self.library_value(outer, at) {
                Some(value) if !self.has(&value, |it| matches!(it, Ty::Modelled(_))) => {
                    return self.member(&value, name, Access::Attribute, at, env);
                }
                _ if models.library.is_input(&outer) => return self.one(Ty::Input { is_response: false }),
                _ => {}
            }
        }
        self.one(Ty::Named { name: if outer.matches('.').count() < MAX_DOTS { dotted } else { outer }, at })
    }

    /// What a type itself declares under `name`, or inherits.
    pub fn find(&mut self, holder: TypeId, name: Word) -> Option<Types> {
        self.ask(Question::Member(holder, name), &|this| this.declared_member(holder, name).unwrap_or_default()).some()
    }

    fn declared_member(&mut self, holder: TypeId, name: Word) -> Option<Types> {
        let instances = match self.ty(holder) {
            Ty::Literal { at, env } => return self.entry(at, env, Some(name)).some(),
            Ty::Modelled(it) if let Term::Record(fields) = it.term.0 => {
                return Some(self.evaluated(it.to(&fields.iter().find(|(own, _)| name == *own)?.1)));
            }
            // A query's row has each column under its own name.
            Ty::Tuple(items) => {
                let all: Types = self.items(items).into_iter().map(|it| self.force(it)).collect();
                return all.filter(|it| matches!(self.ty(it), Ty::Field { name: own, .. } if own == name)).some();
            }
            Ty::Function { at, .. } => return self.attached(at, name),
            Ty::Class(instance) => self.force(instance),
            Ty::Instance { .. } | Ty::Library { .. } => holder.into(),
            _ => return None,
        };
        let is_class = matches!(self.ty(holder), Ty::Class(_));
        let found = self.each(&instances, &mut |this, instance| {
            let instances = if let Ty::Variable(_) = this.ty(instance) { this.bound_of(instance) } else { None };
            let instance = instances.and_then(|it| it.iter().next()).unwrap_or(instance);
            let receiver = if is_class { this.intern(Ty::Class(instance)) } else { instance };
            let lineage = this.lineage_with(instance, name);
            let found = this.inherited_member(&lineage, receiver, instance, name);
            found.or_else(|| this.backlink(&lineage, name)).unwrap_or_default()
        });
        found.some()
    }

    /// What the top of its file stores in a function, as in `Select.Option = Option`.
    fn attached(&mut self, function: At, name: Word) -> Option<Types> {
        let (program, unit) = (self.program, self.program.sources.top(function.unit));
        let (module, own) = (program.module(unit), program.function(function)?.symbol);
        let is_it =
            |target: NodeId| matches!(*module.kind(target), Kind::Variable(id) if module.variable(id).name == own);
        let changes = module.spelling(name).iter().flat_map(|it| module.users(*it)).chain(&module.blind_writes);
        let stored = |node: &NodeId| match *module.kind(*node) {
            Kind::Store { target, value, key: Some(key), .. }
                if is_it(target) && module.kind(key).literal() == Some(name) =>
            {
                self.of(At { unit, node: value }, Env::EMPTY)
            }
            Kind::Merge { target, source, .. } if is_it(target) => {
                self.spread(At { unit, node: source }, Env::EMPTY, Some(name))
            }
            _ => Types::default(),
        };
        changes.map(stored).collect::<Types>().filter(|it| it != TypeId::GUESS).some()
    }

    /// What the nearest of `lineage` that has `name` gives it.
    pub(super) fn inherited_member(
        &mut self,
        lineage: &Types,
        receiver: TypeId,
        instance: TypeId,
        name: Word,
    ) -> Option<Types> {
        let mut found: Option<Types> = None;
        for base in lineage.iter() {
            let own = match self.ty(base) {
                Ty::Instance { class, env } => self.class_member(class, env, receiver, name),
                Ty::Library { .. } => self.library_member(base, instance, name),
                Ty::Modelled(_) | Ty::Literal { .. } => self.find(base, name),
                _ => None,
            };
            // What a subclass only stores may be declared by a base.
            match own {
                Some(own) if !own.contains(TypeId::GUESS) => {
                    let others = self.other_arms(lineage, base);
                    return Some(own.with(self.each(&others, &mut |this, arm| {
                        let lineage = this.lineage_with(arm, name);
                        this.inherited_member(&lineage, receiver, instance, name).unwrap_or_default()
                    })));
                }
                Some(own) => found = Some(own.with(found.unwrap_or_default())),
                None => {}
            }
        }
        found
    }

    /// Any one of that part of each of `holders`.
    pub fn element(&mut self, holders: &Types, part: Part, at: At) -> Types {
        self.each(holders, &mut |this, arm| this.element_of(arm, part, at))
    }

    fn element_of(&mut self, holder: TypeId, part: Part, at: At) -> Types {
        let traits = self.program.language(at.unit).traits();
        match (self.ty(holder), part) {
            (Ty::Literal { at: literal, env }, _) => self.literal_element(literal, env, part),
            (Ty::Text(_) | Ty::Field { .. }, _) | (Ty::List(_) | Ty::Table(_) | Ty::Fields { .. }, Part::Keys) => {
                TypeId::PLAIN.into()
            }
            (Ty::List(element), _) | (Ty::Table(element), Part::Values) => self.force(element),
            (Ty::Table(_) | Ty::Fields { .. }, Part::Pairs) => Types::default(),
            (Ty::Table(values), _) if traits.loops_over_pairs => self.pair(values),
            (Ty::Table(_) | Ty::Fields { .. }, Part::Elements | Part::Nth(_)) => TypeId::PLAIN.into(),
            (Ty::Tuple(items), Part::Nth(position)) => {
                self.items(items).get(position as usize).map(|it| self.force(*it)).unwrap_or_default()
            }
            (Ty::Tuple(items), _) => self.items(items).into_iter().map(|it| self.force(it)).collect(),
            (Ty::Class(instance), _) if self.is_member(instance) => instance.into(),
            (Ty::Variable(_), _) => {
                let bounds = self.bounds(holder, at);
                self.element(&bounds, part, at)
            }
            (Ty::Named { name, .. }, _) if self.models(at).library.is_input(&name) => {
                self.one(Ty::Input { is_response: false })
            }
            (Ty::Instance { .. } | Ty::Library { .. }, _) => self.instance_element(holder, part, at),
            (Ty::Fields { .. }, _) => self.unknown(at, Loss::Member),
            (Ty::Function { .. } | Ty::Modelled(_) | Ty::Class(_), _) => Types::default(),
            (Ty::Module(_), _) => self.unknown(at, Loss::Unsupported),
            _ => holder.into(),
        }
    }

    fn pair(&mut self, value: TypeId) -> Types {
        let items = self.list(vec![TypeId::PLAIN, value]);
        self.one(Ty::Tuple(items))
    }

    fn instance_element(&mut self, holder: TypeId, part: Part, at: At) -> Types {
        let (traits, lineage) = (self.program.language(at.unit).traits(), self.lineage(holder));
        if let Some(method) =
            traits.iterators.iter().filter(|_| part != Part::Values).find_map(|it| self.find(holder, word(it)))
        {
            let iterators = self.result(&method, at).filter(|it| it != holder);
            return self.element(&iterators, part, at).some().unwrap_or_else(|| self.unknown(at, Loss::Member));
        }
        if let Some(method) = self.find(holder, word(traits.indexer)).filter(|_| !traits.indexer.is_empty()) {
            return self.result(&method, at);
        }
        for base in lineage.iter() {
            if let Ty::List(_) | Ty::Table(_) | Ty::Tuple(_) = self.ty(base) {
                return self.element_of(base, part, at);
            }
        }
        let Ty::Instance { class, .. } = self.ty(holder) else {
            let Ty::Library { arguments, .. } = self.ty(holder) else { return holder.into() };
            // A library's container most likely holds what it is given as a type.
            let given: Types = self.items(arguments).into_iter().map(|it| self.force(it)).collect();
            let unknown =
                if self.has_unknown_base(holder, false) { Ty::Foreign { at, env: Env::EMPTY } } else { Ty::Plain };
            return given.some().unwrap_or_else(|| self.one(unknown));
        };
        // The values of a record are its fields.
        let Some(written) = self.program.class(class) else { return Types::default() };
        let names = written.fields.iter().filter(|it| it.annotation.is_some()).map(|it| it.name);
        let names: Vec<Word> = match (written.form, part) {
            (_, Part::Keys) => return TypeId::PLAIN.into(),
            (Form::Record { indexable: true }, Part::Nth(position)) => names.skip(position as usize).take(1).collect(),
            (Form::Record { indexable: true }, _) | (Form::Structural, Part::Values) => names.collect(),
            _ => Vec::new(),
        };
        let found: Types = names.into_iter().filter_map(|name| self.find(holder, name)).collect();
        self.bare(&found)
    }

    fn literal_element(&mut self, at: At, env: Env, part: Part) -> Types {
        let Kind::Object(object) = self.program.kind(at) else { return Types::default() };
        let found = match (object.shape, part) {
            (Shape::Sequence, Part::Nth(position))
                if let Some(before) = object.entries.get(..=position as usize)
                    && before.iter().all(|it| matches!(it, Entry::Item(_))) =>
            {
                let own = self.of(at.to(before[position as usize].value()), env);
                // A tuple that code only takes apart stays as it is.
                let is_fixed = object.mutability != Mutability::Mutable || self.program.local_changes(at).is_empty();
                return if is_fixed { own } else { own.with(self.entry(at, env, None)) };
            }
            (Shape::Sequence, Part::Keys) if !object.is_set => return TypeId::PLAIN.into(),
            (Shape::Sequence, _) | (_, Part::Values) => self.entry(at, env, None),
            (_, Part::Pairs) => return Types::default(),
            (Shape::Table, Part::Elements | Part::Nth(_)) => {
                let values = self.entry(at, env, None);
                let values = self.join(values);
                return self.pair(values);
            }
            _ => return TypeId::PLAIN.into(),
        };
        let is_empty = found.clone().some().is_none() && object.mutability == Mutability::Mutable;
        // Nothing can fill one that is only returned, or is only a fallback or a part of one, as in `page ?? { rows: [] }`.
        let (module, is_dropped) = (self.program.module(at.unit), self.program.local_reads(at).is_empty());
        let is_spent = |user: &NodeId| match module.kind(*user) {
            Kind::Object(_) => module
                .users(*user)
                .iter()
                .all(|it| matches!(module.kind(*it), Kind::Logic { right, .. } if right == user)),
            kind => matches!(kind, Kind::Return(_) | Kind::Branch { .. } | Kind::Logic { .. }),
        };
        if is_empty && (!object.entries.is_empty() || is_dropped && module.users(at.node).iter().all(is_spent)) {
            found
        } else {
            found.some().unwrap_or_else(|| self.unknown(at, Loss::Member))
        }
    }

    /// What a literal has under a key, or under any: its own entries, and what is stored through its variable.
    fn entry(&mut self, at: At, env: Env, key: Option<Word>) -> Types {
        self.ask(Question::Entry(at, env, key), &|this| this.entries(at, env, key))
    }

    fn entries(&mut self, at: At, env: Env, key: Option<Word>) -> Types {
        let (program, module) = (self.program, self.program.module(at.unit));
        let Kind::Object(object) = module.kind(at.node) else { return Types::default() };
        if object.shape == Shape::Sequence && key.is_some() {
            return Types::default();
        }
        let fits = |own: NodeId| key.is_none() || module.kind(own).literal().is_none_or(|own| Some(own) == key);
        let mut found = Types::default();
        for entry in object.entries.iter().rev().take(if key.is_some() { usize::MAX } else { MAX_ENTRIES }) {
            let types = match *entry {
                Entry::Pair { key: own, .. } if !fits(own) => continue,
                Entry::Elements(source) => {
                    let sources = self.of(at.to(source), env);
                    self.element(&sources, Part::Elements, at.to(source))
                }
                Entry::Spread(source) => self.spread(at.to(source), env, key),
                other => self.of(at.to(other.value()), env),
            };
            found = found.with(types);
            if key.is_some() && entry.key().is_some_and(|own| module.kind(own).literal() == key) {
                break;
            }
        }
        if object.mutability != Mutability::Mutable {
            return found;
        }
        for change in program.local_changes(at) {
            let stored = match *module.kind(change.node) {
                Kind::Store { key: own, value, .. } if own.is_none_or(fits) => self.of(at.to(value), env),
                Kind::Merge { source, .. } => self.spread(at.to(source), env, key),
                _ => continue,
            };
            found = found.with(stored);
        }
        // The strings of a long table would only crowd the union.
        let many = found.len() > 8;
        self.each(&found, &mut |this, arm| {
            if many && matches!(this.ty(arm), Ty::Text(_)) { TypeId::PLAIN } else { arm }.into()
        })
        .with(TypeId::GUESS)
    }

    fn spread(&mut self, source: At, env: Env, key: Option<Word>) -> Types {
        let sources = self.of(source, env);
        match key {
            Some(key) => self.each(&sources, &mut |this, arm| match this.ty(arm) {
                Ty::List(_) | Ty::Tuple(_) => Types::default(),
                _ => this.member_of(arm, key, Access::Property, source, env),
            }),
            None => self.element(&sources, Part::Values, source),
        }
    }
}
