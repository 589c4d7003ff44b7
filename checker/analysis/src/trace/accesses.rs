//! Finds the code that uses a name as a key, a keyword or a field.

use super::budget::BYTES_PER_HOP;
use super::question::Question;
use super::uses::Uses;
use super::{Atom, Context, Following, Tracer, Usage, Use};
use crate::program::At;
use crate::sources::UnitId;
use vocable_ir::*;

impl Tracer<'_> {
    /// The uses of an attribute's name in all units of the language that `peer` is in.
    pub(super) fn accesses(&mut self, peer: At, name: Word, intent: Intent) -> Uses {
        let language = self.program.language(peer.unit).name();
        self.found(Question::Accesses(language, name, intent), peer, &|tracer| {
            if !tracer.afford(tracer.program.reach(peer.unit, name, intent) / BYTES_PER_HOP) {
                return Uses::escaping(Reason::Limit, peer);
            }
            let units = tracer.program.reaching(peer.unit, name, intent);
            if intent == Intent::Read { tracer.accesses_in(&units, name) } else { tracer.stores_in(&units, name) }
        })
    }

    /// [`Self::accesses_in`], with the copies of [`Self::add_copies`] in each unit that spells `name`.
    pub(super) fn stores_in(&mut self, units: &[UnitId], name: Word) -> Uses {
        let mut found = self.accesses_in(units, name);
        for unit in units.iter().copied() {
            if !self.program.module(unit).spelling(name).is_empty() {
                self.add_copies(unit, &mut found);
            }
        }
        found
    }

    /// Adds each copy of a whole mapping into attributes, such as `Object.assign(order, fields)`.
    pub(super) fn add_copies(&self, unit: UnitId, found: &mut Uses) {
        let module = self.program.module(unit);
        for node in module.blind_writes.iter().copied() {
            if let Kind::Merge { target, access: Access::Attribute | Access::Property, .. } = *module.kind(node) {
                found.add(Use::plain(At { unit, node }, target, Usage::Target));
            }
        }
    }

    /// The keys that are not literals but come out as `name` through a string operation or a guard, as in
    /// `if key == "phase": row[key] = value`. Only a unit that has the word `name` is searched.
    pub fn computed_keys(&mut self, unit: UnitId, name: Word) -> Vec<Use> {
        let (module, mut found) = (self.program.module(unit), Vec::new());
        if !self.program.sources.index.holds(unit, &name) {
            return found;
        }
        // A guard such as `key == "phase"` spells the name outside a key. If nothing does, guards can be skipped.
        let is_key = |text: &NodeId| module.users(*text).iter().any(|user| module.kind(*user).has_key(*text));
        let may_be_guarded = !module.spelling(name).iter().all(is_key);
        for at in module.ids().map(|node| At { unit, node }) {
            let keys: Vec<NodeId> = match module.kind(at.node) {
                Kind::Store { key, .. } => key.iter().copied().collect(),
                Kind::Object(object) => object.entries.iter().filter_map(|entry| entry.key()).collect(),
                _ => continue,
            };
            for key in keys.into_iter().filter(|key| module.kind(*key).literal().is_none()) {
                let asked = if may_be_guarded { at.to(key) } else { self.source(at.to(key)) };
                let values = self.glance(|tracer| tracer.eval(asked, Context::SEALED));
                if !values.is_open()
                    && self.wire(&values).iter().any(|atom| matches!(atom, Atom::Text { text, .. } if text == name))
                {
                    found.push(Use::plain(at, key, Usage::Key));
                }
            }
        }
        found
    }

    /// Where the string `name`, as `units` spell it, is used as a key: on the spot, as in `row.phase`, or after it has
    /// been passed on, as in `KEY = "phase"` and `row[KEY]`. Unparsed code that has the word gives an escape.
    pub fn accesses_in(&mut self, units: &[UnitId], name: Word) -> Uses {
        self.program.load(units);
        let mut found = Uses::default();
        for unit in units.iter().copied() {
            let module = self.program.module(unit);
            for hole in module.holes.iter().filter(|hole| hole.words.contains_key(&name)) {
                found.escape(Reason::Unparsed, At { unit, node: hole.node });
            }
            for node in module.spelling(name).iter().copied().filter(|id| matches!(module.kind(*id), Kind::Text(_))) {
                let at = At { unit, node };
                let is_key = |user: &NodeId| module.kind(*user).has_key(node);
                for user in module.users(node).iter().filter(|user| is_key(user)) {
                    found.add(Use::plain(at.to(*user), node, Usage::Key));
                }
                if !module.users(node).iter().any(is_key) {
                    let uses = |tracer: &mut Self| tracer.uses(at, Context::ANY, Following::Key);
                    // Inside another question, this is one of many strings to follow, so it gets few hops.
                    let uses = if self.solver.is_idle() { uses(self) } else { self.aside(uses) };
                    uses.iter().filter(|it| it.usage == Usage::Key).for_each(|it| found.add(it));
                }
            }
        }
        found
    }
}
