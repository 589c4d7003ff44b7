//! Inheritance, and what a class in the scan declares.

use super::ty::Key;
use super::{Env, Question, Ty, TypeId, Types, Typing};
use crate::program::At;
use vocable_ir::*;

impl Typing<'_> {
    /// An instance as one of its own class, and then as one of each that this extends, nearest first.
    pub fn lineage(&mut self, instance: TypeId) -> Types {
        if !matches!(self.ty(instance), Ty::Instance { .. } | Ty::Library { .. }) {
            return instance.into();
        }
        self.ask(Question::Lineage(instance), &|this| this.descent(instance, &|_| true))
    }

    /// The lineage in which to look for `name`. In `Omit<A, "name"> & B`, it is `B` that has it.
    pub fn lineage_with(&mut self, instance: TypeId, name: Word) -> Types {
        let (program, all) = (self.program, self.lineage(instance));
        let omits = |ty: Ty| matches!(ty, Ty::Instance { class, .. } if program.omits(class, name));
        if !self.has(&all, omits) {
            return all;
        }
        let rest = self.descent(instance, &|ty| !omits(ty));
        let declares = |class: &At| program.class(*class).is_some_and(|it| it.fields.iter().any(|it| it.name == name));
        if !omits(self.ty(instance)) && self.classes(&rest).iter().any(declares) { rest } else { all }
    }

    fn descent(&mut self, instance: TypeId, is_taken: &dyn Fn(Ty) -> bool) -> Types {
        let (mut all, mut done) = (Types::from(instance), 0);
        while done < all.len() {
            let current = all.iter().nth(done).unwrap_or(instance);
            done += 1;
            for base in self.bases(current, instance).iter() {
                let is_known = all.iter().any(|known| self.is_same_class(known, base));
                all = if is_known || !is_taken(self.ty(base)) { all } else { all.with(base) };
            }
        }
        all
    }

    pub(super) fn is_same_class(&self, one: TypeId, other: TypeId) -> bool {
        match (self.ty(one), self.ty(other)) {
            (Ty::Instance { class: one, .. }, Ty::Instance { class: other, .. }) => one == other,
            (Ty::Library { class: one, .. }, Ty::Library { class: other, .. }) => one == other,
            _ => one == other,
        }
    }

    fn bases(&mut self, instance: TypeId, receiver: TypeId) -> Types {
        let Ty::Instance { class, env } = self.ty(instance) else { return self.library_bases(instance, receiver) };
        let Some(written) = self.program.class(class) else { return Types::default() };
        let mut applied: Types = written.interfaces.iter().map(|it| self.annotation(class.to(*it), env)).collect();
        let mut all = Types::default();
        for base in written.bases.iter().map(|it| class.to(*it)) {
            let bases = match self.program.kind(base) {
                Kind::Type(_) | Kind::Class(_) => self.annotation(base, env),
                _ => {
                    let classes = self.of(base, Env::EMPTY);
                    self.instances(&classes)
                }
            };
            for base in bases.iter() {
                let given = applied.iter().find(|it| self.is_same_class(*it, base));
                applied = applied.filter(|it| Some(it) != given);
                all.add(given.unwrap_or_else(|| self.inherited(base, instance, env)));
            }
        }
        all.with(applied)
    }

    /// The other arms of each union by which `base` is in `lineage`: `B`, for the `A` of `(A | B) & C`.
    pub(super) fn other_arms(&mut self, lineage: &Types, base: TypeId) -> Types {
        let (program, mut found) = (self.program, Types::default());
        for heir in lineage.iter().take_while(|it| *it != base) {
            let Ty::Instance { class, env } = self.ty(heir) else { continue };
            let written = program.class(class).filter(|it| it.form == Form::Structural);
            for union in written.into_iter().flat_map(|it| &it.bases).map(|it| class.to(*it)) {
                let arms = self.annotation(union, env);
                let others: Vec<TypeId> =
                    arms.iter().filter(|arm| !self.extends(*arm, base) && !self.extends(*arm, heir)).collect();
                found = if others.len() < arms.len() { others.into_iter().fold(found, Types::with) } else { found };
            }
        }
        found
    }

    /// Whether it is an instance of a library's class that has no table. One with type arguments is likely to be a
    /// container, and counts only if `may_be_generic`.
    pub(super) fn has_unknown_base(&mut self, instance: TypeId, may_be_generic: bool) -> bool {
        self.lineage(instance).iter().any(|base| match self.ty(base) {
            Ty::Library { class, arguments, at } => {
                let is_listed = self.models(at).library.rows(&class).next().is_some();
                !is_listed && !self.is_modelled(base) && (may_be_generic || self.items(arguments).is_empty())
            }
            _ => false,
        })
    }

    fn extends(&mut self, instance: TypeId, base: TypeId) -> bool {
        self.lineage(instance).iter().any(|it| self.is_same_class(it, base))
    }

    /// A base with no type arguments. It shares its heir's constructor, and a library's takes the heir's owner.
    fn inherited(&mut self, base: TypeId, heir: TypeId, env: Env) -> TypeId {
        match self.ty(base) {
            Ty::Instance { class, env: Env::EMPTY } => self.intern(Ty::Instance { class, env }),
            Ty::Library { .. } if self.wants_owner(base) => {
                let owners = self.lookup(Key::Owner, env).or_else(|| self.owners(heir));
                owners.map_or(base, |owners| {
                    let owner = self.join(owners);
                    self.owned(base, owner)
                })
            }
            _ => base,
        }
    }

    fn wants_owner(&self, id: TypeId) -> bool {
        let Ty::Library { class, arguments, at } = self.ty(id) else { return false };
        self.items(arguments).is_empty()
            && self.models(at).class_by_key(class).is_some_and(|it| it.variables.len() == 1)
    }

    /// An instance as it is when it is an attribute of the class of `owner`, as a manager is its model's.
    fn owned(&mut self, id: TypeId, owner: TypeId) -> TypeId {
        match self.ty(id) {
            Ty::Library { class, at, .. } if self.wants_owner(id) => {
                let arguments = self.list(vec![owner]);
                self.intern(Ty::Library { class, arguments, at })
            }
            Ty::Instance { class, env }
                if self.program.class(class).is_some_and(|it| !it.bases.is_empty())
                    && self.lookup(Key::Owner, env).is_none() =>
            {
                let env = self.bound(Key::Owner, owner, Env::EMPTY);
                let managed = self.intern(Ty::Instance { class, env });
                let lineage = self.lineage(managed);
                let takes_it = |ty: Ty| matches!(ty, Ty::Library { arguments, .. } if self.items(arguments) == [owner]);
                if self.has(&lineage, takes_it) { managed } else { id }
            }
            _ => id,
        }
    }

    /// The classes that have an instance of this one's class as an attribute.
    fn owners(&mut self, instance: TypeId) -> Option<Types> {
        let (program, mut found) = (self.program, Types::default());
        let Ty::Instance { class, .. } = self.ty(instance) else { return None };
        let name = program.class(class)?.name;
        let units = program.peers_mentioning(class.unit, &name, Mention::Anyhow);
        for unit in units.into_iter().filter(|it| !program.sources.unit(*it).is_function()) {
            for holder in program.module(unit).ids().map(|node| At { unit, node }) {
                let makes_it = |value: NodeId| {
                    let text = program.text(holder.to(value));
                    matches!(program.kind(holder.to(value)), Kind::Call(_)) && words_in(text).any(|(_, it)| it == name)
                };
                if program.class(holder).is_some_and(|it| it.fields.iter().filter_map(|it| it.value).any(makes_it)) {
                    found.add(self.intern(Ty::Instance { class: holder, env: Env::EMPTY }));
                }
            }
        }
        found.some()
    }

    /// What the body of one class in the lineage of `receiver` gives `name`. `receiver` is an instance or a class.
    pub(super) fn class_member(&mut self, class: At, env: Env, receiver: TypeId, name: Word) -> Option<Types> {
        let (program, written) = (self.program, self.program.class(class)?);
        let fields: Vec<&Field> = written.fields.iter().filter(|it| it.name == name).collect();
        let instance = if let Ty::Class(instance) = self.ty(receiver) { instance } else { receiver };
        let (is_class, inner) = (instance != receiver, self.bound(Key::Own, receiver, env));
        let annotation = fields.iter().find_map(|it| it.annotation);
        if program.enum_members(class).any(|it| it.name == name) {
            let payload = annotation.filter(|_| !is_class);
            return Some(payload.map_or(instance.into(), |it| self.annotation(class.to(it), env)));
        }
        // An overloaded function takes what any of its signatures does.
        let overloads = fields.iter().filter_map(|it| it.annotation).take(if self.is_exact { fields.len() } else { 1 });
        let declared = annotation.map(|_| overloads.map(|it| self.annotation(class.to(it), inner)).collect());
        if let Some(declared) = declared {
            let own = self.noted(declared, instance, name);
            // In a query, `Order.status` stands for that field of every row.
            let is_column = is_class && written.intercepts && !self.has(&own, |it| matches!(it, Ty::Class(_)));
            let column = self.join(own.clone());
            return Some(if is_column { self.one(Ty::Class(column)) } else { own });
        }
        let mut found = Types::default();
        for (field, value) in fields.iter().filter_map(|it| Some((it, class.to(it.value?)))) {
            let types = self.of(value, if field.place == Place::Instance { inner } else { Env::EMPTY });
            found = found.with(self.each(&types, &mut |this, arm| match this.ty(arm) {
                Ty::Function { at, .. }
                    if let Some(function) = program.function(at).filter(|it| it.owner.is_some()) =>
                {
                    let is_bound = function.role == Role::OfClass || function.role != Role::Static && !is_class;
                    let method = this.intern(Ty::Function { at, env: inner, is_bound });
                    match function.role {
                        Role::Getter => this.result(&method.into(), at),
                        Role::Setter => Types::default(),
                        _ => method.into(),
                    }
                }
                _ if field.place == Place::Shared => this.owned(arm, instance).into(),
                _ => arm.into(),
            }));
        }
        let is_code = self.has(&found, |it| matches!(it, Ty::Function { .. } | Ty::Class(_)));
        let stores =
            if is_class || is_code { Vec::new() } else { own_stores(program.module(class.unit), class.node, name) };
        if !stores.is_empty() {
            found = stores
                .into_iter()
                .map(|it| self.of(class.to(it), inner))
                .collect::<Types>()
                .with(found)
                .with(TypeId::GUESS);
        }
        // An attribute that starts absent is given its value by code that is not in sight.
        found.some()
    }

    /// `types`, with the note that a value of them comes from this field, if it is a string or an enum's member.
    fn noted(&mut self, types: Types, holder: TypeId, name: Word) -> Types {
        let types = if self.is_exact { types } else { self.bare(&types) };
        let is_string = |arm| matches!(self.ty(arm), Ty::Plain | Ty::Text(_) | Ty::Field { .. }) || self.is_member(arm);
        if types.is_empty() || !types.iter().all(is_string) {
            return types;
        }
        let of = self.join(types);
        self.one(Ty::Field { holder, name, of })
    }

    /// What the relations of other classes add to one of `lineage` under `name`.
    pub(super) fn backlink(&mut self, lineage: &Types, name: Word) -> Option<Types> {
        let classes = self.classes(lineage);
        let is_stored = self.has(lineage, |it| matches!(it, Ty::Library { .. } | Ty::Foreign { .. }));
        let first = *classes.iter().find(|it| {
            self.program.class(**it).is_some_and(|it| it.intercepts || is_stored && it.form == Form::Plain)
                || self.program.module(it.unit).tables.iter().any(|own| own.class == it.node)
        })?;
        let mut found = Types::default();
        for (holder, annotation) in self.program.backlinks(first, name) {
            let holders = self.annotation(holder, Env::EMPTY);
            if self.classes(&holders).iter().any(|it| classes.contains(it)) {
                found = found.with(self.annotation(annotation, Env::EMPTY));
            }
        }
        found.some()
    }
}

/// The values that a class's methods store under `name` in their own receiver.
fn own_stores(module: &Module, class: NodeId, name: Word) -> Vec<NodeId> {
    let is_receiver = |target: NodeId| {
        let Some(&Kind::Assign { value, .. }) = module.sole_assignment(target).map(|it| module.kind(it)) else {
            return false;
        };
        matches!(module.kind(value), Kind::Parameter(0))
            && module.function(module.node(value).function).owner == Some(class)
    };
    let stored = |user: &NodeId| match *module.kind(*user) {
        Kind::Store { target, key: Some(key), value, .. } if module.kind(key).literal() == Some(name) => {
            is_receiver(target).then_some(value)
        }
        _ => None,
    };
    module.spelling(name).iter().flat_map(|text| module.users(*text)).filter_map(stored).collect()
}
