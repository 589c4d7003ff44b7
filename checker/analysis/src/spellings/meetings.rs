//! What one spelling meets, by the flow of values and by types.

use vocable_ir::*;

use super::web::Tie;
use super::{Form, Search, nodes_near};
use crate::program::{At, Extent, Space};
use crate::sites::{choice, named_from};
use crate::trace::{Atom, Context, Following, Selector, Usage, Use, Values};
use crate::types::{Env, Ty, Types};

const MAX_NESTING: usize = 4;

impl Search<'_> {
    pub(super) fn meetings(&mut self, at: At) {
        let (module, node) = (self.program.module(at.unit), self.node(at));
        let holders = module.users(at.node).iter().map(|it| at.to(*it));
        match holders.clone().find(|it| self.program.kind(*it).has_key(at.node)) {
            Some(holder) => self.key(node, holder),
            None if matches!(module.kind(at.node), Kind::Type(_)) => self.operand(node, at),
            // All that uses an owner finds it from its own end.
            None if self.web.tie(node) == Tie::Owner => {}
            None => {
                let expected = self.typing.expected(at, Env::EMPTY);
                self.typed(node, &expected, MAX_NESTING);
                for found in self.tracer.aside(|it| it.uses(at, Context::LIVE, Following::Value)).iter() {
                    self.used(node, at, found);
                }
                self.other_uses(node, at);
            }
        }
    }

    /// Makes a literal type meet the type that it picks from, as in `Exclude<Status, "paid">`.
    fn operand(&mut self, node: usize, at: At) {
        let (module, span) = (self.program.module(at.unit), self.program.node(at).span);
        for whole in module.ids().filter(|it| module.node(*it).span.contains(span)) {
            if let Kind::Type(Type::Filter(of, by, _)) = *module.kind(whole)
                && module.node(by).span.contains(span)
            {
                let allowed = self.tracer.allowed_by(at.to(of));
                self.meet(node, &allowed, at.to(whole));
            }
        }
    }

    /// Where `values` spell the string.
    fn origins(&mut self, values: &Values) -> Vec<At> {
        let origin = |atom| match atom {
            Atom::Text { text, origin } if text == self.text => Some(origin),
            _ => None,
        };
        self.tracer.wire(values).iter().filter_map(origin).collect()
    }

    pub(super) fn meet(&mut self, node: usize, values: &Values, place: At) {
        for origin in self.origins(values) {
            self.spelt_at(self.program.extent(origin)).into_iter().for_each(|it| self.web.join(node, it));
        }
        for atom in self.tracer.wire(values).iter() {
            if let Atom::Vouched { text, by } = atom
                && text == self.text
            {
                self.tie(node, by.vocabulary, Tie::Site, self.program.mark(self.program.extent(place)));
            }
        }
    }

    /// Makes a node meet all that the expression at `at` can be, by its value and by its type.
    pub(super) fn meet_value(&mut self, node: usize, at: At, context: Context) {
        let values = self.tracer.aside(|tracer| {
            tracer.eval(at, context).flat_map(|atom| match atom {
                Atom::Object { at, context } => tracer.written_part(at, context, Selector::Values),
                other => other.into(),
            })
        });
        self.meet(node, &values, at);
        let types = self.typing.of(at, Env::EMPTY);
        self.typed(node, &types, MAX_NESTING);
    }

    /// The nodes for a string that starts at `origin`. One that is only passed through an operation, as in `f"{PAID}"`,
    /// starts further back.
    pub(super) fn spelt_at(&mut self, origin: Extent) -> Vec<usize> {
        let (program, module) = (self.program, self.program.module(origin.unit));
        let own = Vec::from_iter(module.within(origin.span).filter(|it| module.node(*it).span == origin.span));
        let at = |node| At { unit: origin.unit, node };
        let is_string = |it: &&NodeId| matches!(module.kind(**it), Kind::Text(it) | Kind::Type(Type::Literal(it)) if *it == self.text);
        if let Some(string) = own.iter().find(is_string) {
            return vec![self.node(at(*string))];
        }
        let mut found = Vec::new();
        for node in own.iter().copied() {
            // These leave any value as it is, where a slice only happens to.
            let Kind::Compute { operation: Operation::Show | Operation::Interpolate | Operation::Add, operands } =
                module.kind(node)
            else {
                continue;
            };
            let values: Values =
                operands.iter().map(|it| self.tracer.aside(|own| own.eval(at(*it), Context::ANY))).collect();
            let earlier = self.origins(&values).into_iter().filter(|it| program.literal(*it).is_some());
            found.extend(earlier.map(|it| self.node(it)));
        }
        let is_computed = own.iter().any(|it| matches!(module.kind(*it), Kind::Compute { .. }));
        let form = if is_computed { Form::Computed } else { Form::Text };
        if found.is_empty() { vec![self.web.node(program.mark(origin), None, form)] } else { found }
    }

    /// Where a listed table or function has the string: as what it is given, or else as what it gives.
    pub(super) fn named_by(&mut self, definition: At, is_result: bool) -> Vec<At> {
        let (program, mut values, mut tested) = (self.program, Values::default(), Vec::new());
        for at in program.definitions(definition, Space::Values) {
            match program.function(at) {
                Some(_) if is_result => {
                    for (_, result) in self.tracer.returns(at) {
                        values.merge(self.tracer.eval(result, Context::SEALED));
                    }
                }
                // With several parameters, only a slot can tell which of them is meant.
                Some(function) => {
                    let given = Vec::from_iter(function.parameters.iter().filter(|it| it.binding != Binding::Receiver));
                    let only = given.first().filter(|_| given.len() == 1);
                    tested.extend(only.map(|it| named_from(&mut self.tracer, at.to(it.node), Context::LIVE)));
                }
                None => {
                    let mut readings = self.tracer.readings(at).into_iter();
                    values.merge(if is_result { readings.next() } else { readings.next_back() }.unwrap_or_default());
                }
            }
        }
        let tested = tested.into_iter().flatten().flat_map(|it| it.1).filter(|it| it.0 == self.text).map(|it| it.1);
        Vec::from_iter(tested).into_iter().chain(self.origins(&values)).collect()
    }

    pub(super) fn typed(&mut self, node: usize, types: &Types, nesting: usize) {
        for arm in types.iter().filter(|_| nesting > 0) {
            let listing = match self.typing.ty(arm) {
                _ if let Some(listing) = self.typing.mark(arm) => listing,
                Ty::Instance { class, .. } if self.program.enum_form(class).is_some() => class,
                Ty::Field { of, .. } | Ty::Class(of) | Ty::List(of) | Ty::Fields { of, .. } => {
                    let inner = self.typing.force(of);
                    self.typed(node, &inner, nesting - 1);
                    continue;
                }
                _ => continue,
            };
            let allowed = self.tracer.allowed_by(listing);
            self.meet(node, &allowed, listing);
        }
    }

    fn used(&mut self, node: usize, at: At, found: Use) {
        let program = self.program;
        match (found.usage, program.kind(found.user)) {
            (Usage::Tested, &Kind::Test { subject, against: Some(against), test }) => {
                let is_subject = found.operand == subject;
                if is_subject && matches!(test, Test::Within | Test::HasKey) {
                    let keys = self.tracer.aside(|it| choice(it, found)).map(|it| it.strings).unwrap_or_default();
                    return self.meet(node, &keys, found.user);
                }
                let other = found.user.to(if is_subject { against } else { subject });
                self.meet_value(node, other, found.context);
                self.carried_by(node, other);
                // A constant or a list that stands elsewhere may serve several fields.
                if !program.extent(found.user).contains(program.extent(at)) && self.is_other_field(found.user, other) {
                    self.web.disown(node, program.mark(program.extent(found.user)));
                }
            }
            (Usage::Key, &Kind::Read { target, .. }) => self.entries(node, found.user.to(target), found.context),
            _ => {}
        }
    }

    /// Whether a test is of a field that is not traced, is no slot, and has neither a slot's name nor a type that lists its values.
    fn is_other_field(&mut self, test: At, subject: At) -> bool {
        let (program, source) = (self.program, self.tracer.source(subject));
        let Kind::Read { key, .. } = *program.kind(source) else { return false };
        let is_slot =
            |name: Word| self.analysis.slots.fields(name).iter().any(|it| self.is_ours(it.carried.vocabulary));
        let is_site = self.analysis.sites.interpreters.iter().any(|it| it.extent == program.extent(test));
        let is_other = !is_site && program.literal(source.to(key)).is_some_and(|it| it != MEMBER_VALUE && !is_slot(it));
        is_other && self.tracer.aside(|it| it.eval(subject, Context::ANY)).is_open() && {
            let types = self.typing.of(subject, Env::EMPTY);
            types.iter().all(|it| self.typing.mark(it).is_none() && !matches!(self.typing.ty(it), Ty::Field { .. }))
                || self.analysis.program.language(test.unit).traits().has_open_modules
        }
    }

    /// Finds the uses of a named constant that have nothing to do with a slot, as in `open(f"logs/{PAID}")`.
    fn other_uses(&mut self, node: usize, at: At) {
        let program = self.program;
        let name = program.symbol_at(program.extent(at)).rsplit('.').next().unwrap_or_default();
        let module = program.module(at.unit);
        let named = module.definitions.iter().filter(|it| program.definitions(at.to(it.value), Space::Values) == [at]);
        let is_constant = program.node(at).function == FunctionId::TOP || program.class(at).is_some();
        let name = named.map(|it| it.name.as_str().rsplit('.').next().unwrap_or(name)).next();
        let Some(name) = name.filter(|_| is_constant && self.web.tie(node) == Tie::Site) else { return };
        for read in nodes_near(program, name) {
            let is_read = matches!(program.kind(read), Kind::Variable(_) | Kind::Read { .. });
            if is_read
                && program.text(read).ends_with(name)
                && program.definitions(read, Space::Values) == [at]
                && self.serves_other(read)
            {
                self.web.disown(node, program.mark(program.extent(read)));
            }
        }
    }

    /// Whether the value at `read` becomes a part of a name or a path, a field that is no slot, or a key.
    fn serves_other(&mut self, read: At) -> bool {
        let (program, sites) = (self.program, &self.analysis.sites);
        let places = sites.producers.iter().map(|it| it.extent).chain(sites.interpreters.iter().map(|it| it.extent));
        let places = Vec::from_iter(places.chain(sites.undecided.iter().map(|it| it.extent)));
        if self.tracer.reached(read, true).into_iter().any(|at| places.iter().any(|it| it.contains(program.extent(at))))
        {
            return false;
        }
        let module = program.module(read.unit);
        module.users(read.node).iter().filter(|it| module.modelling(**it).is_none()).any(|user| {
            match module.kind(*user) {
                Kind::Compute { operation: Operation::Add | Operation::Interpolate, .. } => program.is_name_with(read),
                Kind::Read { target, key, .. } if *key == read.node => {
                    self.tracer.aside(|it| it.eval(read.to(*target), Context::ANY)).is_open()
                }
                Kind::Store { key: Some(key), value, .. } => {
                    *value == read.node && module.kind(*key).literal().is_some()
                }
                Kind::Object(object) => object.entries.iter().any(|it| {
                    it.value() == read.node && it.key().is_some_and(|key| module.kind(key).literal().is_some())
                }),
                Kind::Call(call) => {
                    let is_outside = program.definitions(read.to(call.callee), Space::Values).is_empty();
                    let callee = program.text(read.to(call.callee)).to_lowercase();
                    let only_shows =
                        ["log", "print", "console", "error", "exception"].iter().any(|it| callee.contains(it));
                    is_outside && !only_shows && !matches!(call.model, Some((Trigger::Method, _)))
                }
                _ => false,
            }
        })
    }

    /// The spelling is a key of `holder`.
    fn key(&mut self, node: usize, holder: At) {
        match *self.program.kind(holder) {
            Kind::Read { target, .. } | Kind::Store { target, .. } => {
                self.entries(node, holder.to(target), Context::ANY)
            }
            Kind::Object(_) => {
                let keys = self.tracer.declared_keys(holder).map(|it| it.0).unwrap_or_default();
                self.meet(node, &keys, holder);
                // A table whose type takes its keys from an owner has to follow that, whatever it is looked up by.
                if self.is_owners(&keys) {
                    self.web.claim(node, Tie::Owner);
                }
                self.lookups(node, holder);
                self.spreads(node, holder);
                let wanted = self.typing.wanted(holder, Env::EMPTY);
                self.declarations(node, &wanted);
            }
            Kind::Call(_) => {
                let wanted = self.typing.keywords(holder, Some(self.text), Env::EMPTY);
                self.declarations(node, &wanted);
            }
            _ => {}
        }
    }

    /// Whether `values` have the string, and only from the vocabulary's owners.
    fn is_owners(&mut self, values: &Values) -> bool {
        let own = Vec::from_iter(self.tracer.wire(values).iter().filter(|it| it.text() == Some(self.text)));
        !own.is_empty()
            && own.into_iter().all(|atom| match atom {
                Atom::Text { origin, .. } => {
                    let node = self.node(origin);
                    self.web.tie(node) == Tie::Owner
                }
                Atom::Vouched { by, .. } => self.is_ours(by.vocabulary),
                _ => false,
            })
    }

    /// `show(**counts)` makes the names of parameters of a table's keys.
    fn spreads(&mut self, node: usize, table: At) {
        let (program, module) = (self.program, self.program.module(table.unit));
        for id in module.ids() {
            let Kind::Call(call) = module.kind(id) else { continue };
            for argument in call.arguments.iter().filter(|it| it.passing == Passing::Keywords) {
                let values = self.tracer.aside(|it| it.eval(table.to(argument.value), Context::ANY));
                if values.iter().any(|it| matches!(it, Atom::Object { at, .. } if at == table)) {
                    self.web.disown(node, program.mark(program.extent(table.to(id))));
                }
            }
        }
    }

    /// Makes a key meet what its table is looked up by.
    fn lookups(&mut self, node: usize, table: At) {
        for at in self.tracer.reached(table, false) {
            let module = self.program.module(at.unit);
            for user in module.users(at.node) {
                if let Kind::Read { target, key, .. } = *module.kind(*user)
                    && target == at.node
                    && module.kind(key).literal().is_none()
                {
                    self.meet_value(node, at.to(key), Context::ANY);
                }
            }
        }
    }

    /// Makes a node meet the keys of the table at `table`, and those that its type declares.
    fn entries(&mut self, node: usize, table: At, context: Context) {
        let program = self.program;
        let keys = self.tracer.aside(|tracer| {
            tracer.eval(table, context).flat_map(|atom| match atom {
                Atom::Object { at, context } => tracer.written_part(at, context, Selector::Keys),
                _ => Values::default(),
            })
        });
        self.meet(node, &keys, table);
        let holders = self.typing.holders(table, Env::EMPTY);
        self.declarations(node, &holders);
        let annotations = match *program.kind(table) {
            Kind::Variable(id) => {
                Vec::from_iter(program.module(table.unit).variable(id).annotation.map(|it| table.to(it)))
            }
            Kind::Read { target, key, .. } if let Some(name) = program.literal(table.to(key)) => {
                let classes = self.typing.classes_of(table.to(target));
                classes.into_iter().flat_map(|it| program.annotations(it, name)).collect()
            }
            _ => Vec::new(),
        };
        for written in annotations.into_iter().flat_map(|it| program.meanings(it)) {
            if let Kind::Type(Type::Table { keys: Some(keys), .. }) = *program.kind(written) {
                let allowed = self.tracer.allowed_by(written.to(keys));
                self.meet(node, &allowed, written);
            }
        }
    }

    /// Makes a node meet the fields of its name that some types have.
    fn declarations(&mut self, node: usize, types: &Types) {
        let program = self.program;
        let literal = |it| if let Ty::Literal { at, .. } = self.typing.ty(it) { Some(at) } else { None };
        let mut holders = Vec::from_iter(types.iter().filter_map(literal));
        holders.extend(self.typing.classes(types).into_iter().flat_map(|it| program.ancestry(it)));
        for (key, _) in holders.into_iter().flat_map(|it| program.members(it, self.text, true)).collect::<Vec<_>>() {
            let other = self.node(key);
            self.web.join(node, other);
        }
    }
}
