//! How branches, loops, jumps and exceptions split and merge the state.

use std::mem::take;
use std::ops::Range;

use super::walk::{Cell, Jump, State, Walk};
use super::{Def, DefId, Outcome, UNGUARDED};
use crate::*;

/// Where a construct began, for telling afterwards what it did.
struct Mark {
    state: State,
    exits: usize,
    changes: usize,
}

impl Walk<'_> {
    pub(super) fn control(&mut self, id: NodeId) {
        match self.module.kind(id) {
            Kind::Logic { operator: Logic::And | Logic::Or, .. } => {
                let mark = self.mark();
                self.visited[id.index()] = false;
                let (holds, fails) = self.split(id);
                self.now.state = self.merge(vec![holds, fails]);
                self.drop_spent_guards(&mark);
            }
            Kind::Logic { left, right, .. } => {
                self.visit(*left);
                let skipped = self.now.state.clone();
                self.visit(*right);
                self.join(skipped);
            }
            Kind::Branch { arms, falls_through } => self.branch(arms, *falls_through),
            Kind::Loop(it) => self.repeat(id, it),
            Kind::Breakable { label, body } => {
                let jumps = self.now.jumps.len();
                self.visit(*body);
                self.land(jumps, |jump| !jump.continues && jump.label == *label);
            }
            kind @ (Kind::Break(label) | Kind::Continue(label)) => {
                let (continues, state) = (matches!(kind, Kind::Continue(_)), self.now.state.clone());
                self.now.jumps.push(Jump { continues, label: *label, state });
                self.exit();
            }
            Kind::Try(it) => self.attempt(id, it),
            _ => self.exit(),
        }
    }

    /// Runs a condition, and gives the states in which it holds and fails.
    pub(super) fn split(&mut self, id: NodeId) -> (State, State) {
        // A pattern with many choices is lowered to a long chain of conditions, so this can recurse deeply.
        crate::stack::with_room(|| self.outcomes(id))
    }

    fn outcomes(&mut self, id: NodeId) -> (State, State) {
        let is_new = !self.visited[id.index()];
        match *self.module.kind(id) {
            Kind::Not(inner) if is_new => {
                self.visited[id.index()] = true;
                let (holds, fails) = self.split(inner);
                (fails, holds)
            }
            Kind::Logic { operator: operator @ (Logic::And | Logic::Or), left, right } if is_new => {
                self.visited[id.index()] = true;
                let order = |(a, b)| if operator == Logic::And { (a, b) } else { (b, a) };
                let (goes_on, decided) = order(self.split(left));
                self.now.state = goes_on;
                let (goes_on, also_decided) = order(self.split(right));
                order((goes_on, self.merge(vec![decided, also_decided])))
            }
            ref kind => {
                self.visit(id);
                let truth = match kind {
                    Kind::Scalar(Some(text)) => Some(!matches!(text.as_str(), "0" | "false" | "False")),
                    Kind::Absent(_) => Some(false),
                    _ => None,
                };
                let before = self.now.state.clone();
                self.guard(id, Outcome::True);
                let mut holds = std::mem::replace(&mut self.now.state, before);
                self.guard(id, Outcome::False);
                let mut fails = take(&mut self.now.state);
                holds.unreachable |= truth == Some(false);
                fails.unreachable |= truth == Some(true);
                (holds, fails)
            }
        }
    }

    fn mark(&self) -> Mark {
        Mark { state: self.now.state.clone(), exits: self.now.exits, changes: self.now.changes.len() }
    }

    /// After an `if` that no arm left early, the guards of its arms together rule nothing out. Dropping them keeps the
    /// chains of definitions short.
    fn drop_spent_guards(&mut self, mark: &Mark) {
        if mark.exits != self.now.exits {
            return;
        }
        let changed: Vec<(usize, DefId)> =
            self.now.changes[mark.changes..].iter().map(|cell| (*cell, self.get(*cell))).collect();
        self.now.state.defs.clone_from(&mark.state.defs);
        changed.into_iter().for_each(|(cell, def)| self.set(cell, def));
    }

    fn merge(&mut self, mut states: Vec<State>) -> State {
        if states.iter().any(|state| !state.unreachable) {
            states.retain(|state| !state.unreachable);
        } else {
            states.truncate(1);
        }
        let Some(mut merged) = states.first().cloned() else { return State { unreachable: true, ..State::default() } };
        // Each state is compared with the next, which differs from it least. That still finds every definition that a
        // cell has in any of them.
        let mut changes: Vec<(usize, DefId)> = Vec::new();
        for pair in states.windows(2) {
            let cells = pair[0].defs.differences(&pair[1].defs).into_iter();
            changes.extend(cells.map(|cell| (cell, self.def_in(&pair[1], cell))));
        }
        changes.sort_unstable();
        for changes in changes.chunk_by(|one, other| one.0 == other.0) {
            let (cell, first) = (changes[0].0, self.def_in(&states[0], changes[0].0));
            if changes.iter().any(|(_, def)| *def != first) {
                merged.defs.set(cell, self.merge_defs(changes.iter().map(|(_, def)| *def).chain([first]).collect()));
            }
        }
        merged
    }

    fn merge_defs(&mut self, mut parts: Vec<DefId>) -> DefId {
        let mut stale = false;
        for part in &mut parts {
            if let Def::Stale(fresh) = self.flow.def(*part) {
                (*part, stale) = (*fresh, true);
            }
        }
        parts.sort();
        parts.dedup();
        let merged = match parts[..] {
            [UNGUARDED, ..] => return UNGUARDED,
            [only] => only,
            _ => self.add(Def::Merged(parts)),
        };
        if stale { self.add(Def::Stale(merged)) } else { merged }
    }

    fn join(&mut self, other: State) {
        let current = take(&mut self.now.state);
        self.now.state = self.merge(vec![current, other]);
    }

    /// Merges in the jumps made since there were `since` that end here.
    fn land(&mut self, since: usize, ends_here: impl Fn(&Jump) -> bool) {
        let landing = self.now.jumps.extract_if(since.., |jump| ends_here(jump));
        let mut states: Vec<State> = landing.map(|jump| jump.state).collect();
        states.insert(0, take(&mut self.now.state));
        self.now.state = self.merge(states);
    }

    fn branch(&mut self, arms: &[Arm], falls_through: bool) {
        let mark = self.mark();
        let mut entries = Vec::new();
        for arm in arms {
            entries.push(arm.when.map(|when| {
                let (holds, fails) = self.split(when);
                self.now.state = fails;
                holds
            }));
        }
        let mut unmatched = Some(take(&mut self.now.state));
        let mut ends: Vec<State> = Vec::new();
        for (arm, entry) in arms.iter().zip(entries) {
            let fallen = if falls_through { ends.pop() } else { None };
            self.now.state = self.merge(entry.or_else(|| unmatched.take()).into_iter().chain(fallen).collect());
            self.record_conditions(arm.then);
            self.visit(arm.then);
            self.survive(arm.then, &mark.state);
            ends.push(take(&mut self.now.state));
        }
        ends.extend(unmatched);
        self.now.state = self.merge(ends);
        self.drop_spent_guards(&mark);
    }

    /// If an arm ends in a call, as `if x is None: fail()` does, the callee may always raise. Marks what the arm
    /// changed as [`Def::Survived`], for the tracer to decide.
    fn survive(&mut self, arm: NodeId, before: &State) {
        let Kind::Block(items) = self.module.kind(arm) else { return };
        let is_call = |last: &NodeId| matches!(self.module.kind(*last), Kind::Call(call) if call.model.is_none());
        let Some(call) = items.last().copied().filter(is_call) else { return };
        self.now.exits += 1;
        for cell in self.now.state.defs.differences(&before.defs) {
            let prior = self.get(cell);
            let is_variable = matches!(self.now.cells[cell].0, Cell::Variable(_));
            let was = self.def_in(before, cell);
            if prior != was && (is_variable || !matches!(self.flow.def(prior), Def::Stale(fresh) if *fresh == was)) {
                let def = self.add(Def::Survived { prior, call });
                self.set(cell, def);
            }
        }
    }

    /// The variables that this function assigns among `nodes`, with those definitions.
    fn assigned(&mut self, nodes: Range<NodeId>) -> indexmap::IndexMap<usize, Vec<DefId>> {
        let mut assigned = indexmap::IndexMap::<usize, Vec<DefId>>::new();
        for id in (nodes.start.0..nodes.end.0).map(NodeId) {
            if let Node { kind: Kind::Assign { variable, .. }, function, .. } = self.module.node(id)
                && *function == self.function()
            {
                let cell = self.cell(Cell::Variable(*variable));
                assigned.entry(cell).or_default().extend(self.flow.def_of(id));
            }
        }
        assigned
    }

    fn repeat(&mut self, id: NodeId, it: &Loop) {
        let (outer_start, outer_elements) = (self.now.loop_start, self.now.elements.len());
        self.now.loop_start.get_or_insert(it.first);
        let mut heads = Vec::new();
        for cell in self.assigned(it.first..id).into_keys() {
            let head = self.add(Def::Looped(vec![self.get(cell)]));
            self.change(cell, head);
            heads.push((cell, head));
        }
        self.make_paths_stale();
        let jumps = self.now.jumps.len();
        let is_mine = |jump: &Jump| jump.label.is_none_or(|label| it.labels.contains(&label));
        it.before.into_iter().for_each(|before| self.visit(before));
        self.land(jumps, |jump| jump.continues && is_mine(jump));
        let (holds, fails) = self.split(it.condition);
        self.now.state = holds;
        it.body.into_iter().for_each(|body| self.visit(body));
        self.land(jumps, |jump| jump.continues && is_mine(jump));
        it.step.into_iter().for_each(|step| self.visit(step));
        if !self.now.state.unreachable {
            for (cell, head) in heads {
                let back = self.get(cell);
                if let (Def::Looped(parts), _) = &mut self.flow.defs[head.index()] {
                    parts.push(back);
                }
            }
        }
        // A jump in the `else` of a loop belongs to the loop around it.
        let breaks: Vec<Jump> = self.now.jumps.extract_if(jumps.., |jump| is_mine(jump)).collect();
        self.now.state = fails;
        self.now.loop_start = outer_start;
        self.now.elements.truncate(outer_elements);
        it.otherwise.into_iter().for_each(|otherwise| self.visit(otherwise));
        let mut states = vec![take(&mut self.now.state)];
        states.extend(breaks.into_iter().map(|jump| jump.state));
        self.now.state = self.merge(states);
        self.now.exits += 1;
    }

    /// The state at an exception anywhere among `nodes`, which began in `entry`.
    fn interrupted(&mut self, entry: &State, nodes: Range<NodeId>) {
        self.now.state = entry.clone();
        for (cell, mut parts) in self.assigned(nodes) {
            parts.push(self.get(cell));
            let def = self.merge_defs(parts);
            self.change(cell, def);
        }
        self.make_paths_stale();
    }

    fn attempt(&mut self, id: NodeId, it: &Try) {
        let (entry, jumps) = (self.now.state.clone(), self.now.jumps.len());
        self.visit(it.body);
        it.otherwise.into_iter().for_each(|otherwise| self.visit(otherwise));
        let mut ends = vec![take(&mut self.now.state)];
        for handler in &it.handlers {
            self.interrupted(&entry, it.first..it.body);
            self.visit(*handler);
            ends.push(take(&mut self.now.state));
        }
        let mut after = self.merge(ends);
        if let Some(finally) = it.finally {
            let last = it.handlers.iter().chain(&it.otherwise).max().unwrap_or(&it.body);
            let own_jumps = self.now.jumps.len();
            self.interrupted(&entry, it.first..*last);
            self.visit(finally);
            after.unreachable |= self.now.state.unreachable;
            let changed: Vec<(usize, DefId)> =
                self.assigned(*last..id).into_keys().map(|cell| (cell, self.get(cell))).collect();
            // Every way out of the body passes through the `finally`, and takes on its assignments.
            for position in jumps..=own_jumps {
                let slot = self.now.jumps[..own_jumps].get_mut(position);
                self.now.state = take(slot.map_or(&mut after, |jump| &mut jump.state));
                changed.iter().for_each(|(cell, def)| self.change(*cell, *def));
                self.make_paths_stale();
                let slot = self.now.jumps[..own_jumps].get_mut(position);
                *slot.map_or(&mut after, |jump| &mut jump.state) = take(&mut self.now.state);
            }
        }
        self.now.state = after;
    }
}
