//! The state of the pass, and what reads, assignments, calls and guards do to it.

use rustc_hash::FxHashMap;

use super::table::Table;
use super::{Def, DefId, Flow, Outcome, UNGUARDED};
use crate::*;

/// Every call and store looks at each path, so only those that were guarded last are tracked.
const MAX_PATHS: usize = 64;
/// How many calls [`Walk::compares`] looks back through for a real test.
const MAX_CALLS: usize = 64;

/// Something whose definitions are tracked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Variable(VariableId),
    /// A key of the cell at this position: `row.kind` is the key `kind` of the cell for `row`.
    Path(usize, Word),
}

/// The definition of each cell at one point. A cell with none has its initial one.
#[derive(Clone, Default)]
pub(super) struct State {
    pub defs: Table,
    pub unreachable: bool,
}

pub(super) struct Jump {
    pub continues: bool,
    pub label: Option<Word>,
    pub state: State,
}

/// The part of the pass that belongs to one function.
#[derive(Default)]
pub(super) struct Activation {
    pub id: Option<FunctionId>,
    /// Each cell with its definition on entry.
    pub cells: Vec<(Cell, DefId)>,
    positions: FxHashMap<Cell, usize>,
    /// The one that was guarded last is at the end.
    pub paths: Vec<usize>,
    pub state: State,
    pub jumps: Vec<Jump>,
    /// How often control has left by a jump, a return or a throw.
    pub exits: usize,
    /// The cells changed so far, in order.
    pub changes: Vec<usize>,
    /// The first node of the outermost loop that is open.
    pub loop_start: Option<NodeId>,
    /// The cells that hold a loop's element, each with the node that gives it.
    pub elements: Vec<(usize, NodeId)>,
    /// By parameter: its definitions at returns of true, of false and of anything.
    pub verdicts: Vec<[Vec<DefId>; 3]>,
}

pub(super) struct Walk<'m> {
    pub module: &'m Module,
    pub flow: Flow,
    pub now: Activation,
    /// The functions around the current one, each paused where it creates the next.
    outer: Vec<Activation>,
    pub visited: Vec<bool>,
    foreign: FxHashMap<VariableId, Option<DefId>>,
}

impl<'m> Walk<'m> {
    pub fn new(module: &'m Module, flow: Flow) -> Self {
        let (now, outer, foreign) = Default::default();
        Self { module, flow, now, outer, visited: vec![false; module.nodes.len()], foreign }
    }

    pub fn run(mut self) -> Flow {
        let module = self.module;
        self.visit(module.function(FunctionId::TOP).body);
        let is_import = |id: &NodeId| matches!(module.kind(*id), Kind::Import { .. });
        let imports: Vec<NodeId> = module.ids().filter(is_import).collect();
        for (variable, id) in module.variables.iter().zip((0..).map(VariableId)) {
            if variable.exported_as.is_empty() {
                continue;
            }
            // In an import cycle, an importer sees whatever was assigned before the import.
            let paused = match variable.assignments[..] {
                [first, .., last] => imports.iter().any(|import| (first..last).contains(import)),
                _ => false,
            };
            let def = match paused || self.now.state.unreachable || variable.function != FunctionId::TOP {
                true => self.anywhere(id),
                false => self.read(id),
            };
            self.flow.exported.insert(id, def);
        }
        self.flow
    }

    pub fn function(&self) -> FunctionId {
        self.now.id.unwrap_or(FunctionId::TOP)
    }

    pub fn add(&mut self, def: Def) -> DefId {
        self.flow.add(def, self.function())
    }

    fn unassigned(&mut self, variable: VariableId) -> DefId {
        if let Some(def) = self.flow.unassigned(variable) {
            return def;
        }
        let def = self.flow.add(Def::Unassigned(variable), self.module.variable(variable).function);
        self.flow.unassigned.insert(variable, def);
        def
    }

    fn assignments(&self, variable: VariableId, keep: impl Fn(&Node) -> bool) -> Vec<DefId> {
        (self.module.variable(variable).assignments.iter())
            .filter(|node| keep(self.module.node(**node)))
            .filter_map(|node| self.flow.def_of(*node))
            .collect()
    }

    /// A definition for every value that the variable is ever given, for a read whose time is not known.
    fn anywhere(&mut self, id: VariableId) -> DefId {
        if let Some(def) = self.flow.anywhere.get(&id) {
            return *def;
        }
        let variable = self.module.variable(id);
        let mut parts = self.assignments(id, |_| true);
        if parts.is_empty() || !variable.declared || variable.global && !self.module.stars.is_empty() {
            parts.push(self.unassigned(id));
        }
        let def = match parts[..] {
            [only] => only,
            _ => self.flow.add(Def::Looped(parts), variable.function),
        };
        self.flow.anywhere.insert(id, def);
        def
    }

    /// The assignments that other functions make, which any call may have run.
    fn foreign(&mut self, id: VariableId) -> Option<DefId> {
        let Variable { function: home, ref assignments, .. } = *self.module.variable(id);
        if matches!(assignments[..], [only] if self.module.node(only).function == home) || assignments.is_empty() {
            return None;
        }
        if let Some(known) = self.foreign.get(&id) {
            return *known;
        }
        let parts = self.assignments(id, |node| node.function != home);
        let def = (!parts.is_empty()).then(|| self.flow.add(Def::Looped(parts), home));
        self.foreign.insert(id, def);
        def
    }

    /// What a closure finds in a variable: its value at the closure's creation if nothing can
    /// assign it afterwards, and otherwise any value it is ever given.
    fn captured(&mut self, id: VariableId) -> DefId {
        let variable = self.module.variable(id);
        let home = self.outer.iter().rposition(|it| it.id.unwrap_or(FunctionId::TOP) == variable.function);
        let settled = home.and_then(|home| {
            let paused = &self.outer[home];
            let created = self.outer.get(home + 1).unwrap_or(&self.now).id?;
            let limit = match paused.loop_start {
                Some(start) if !variable.per_iteration => start,
                _ => self.module.function(created).node,
            };
            let is_done = |node: &NodeId| *node < limit && self.visited[node.index()];
            let def = paused.state.defs.get(*paused.positions.get(&Cell::Variable(id))?)?;
            (variable.assignments.iter().all(is_done) && !paused.state.unreachable).then_some(def)
        });
        settled.unwrap_or_else(|| self.anywhere(id))
    }

    pub fn cell(&mut self, cell: Cell) -> usize {
        let position = self.now.positions.get(&cell).copied().unwrap_or_else(|| {
            let initial = match cell {
                Cell::Variable(id) if self.module.variable(id).function == self.function() => self.unassigned(id),
                Cell::Variable(id) => self.captured(id),
                Cell::Path(..) => UNGUARDED,
            };
            self.now.positions.insert(cell, self.now.cells.len());
            self.now.cells.push((cell, initial));
            self.now.cells.len() - 1
        });
        if let Cell::Path(..) = cell {
            self.now.paths.retain(|path| *path != position);
            self.now.paths.push(position);
        }
        if self.now.paths.len() > MAX_PATHS {
            // A later guard on it gets a new cell, since this one no longer hears of changes.
            let oldest = self.now.paths.remove(0);
            self.now.positions.remove(&self.now.cells[oldest].0);
            self.set(oldest, UNGUARDED);
        }
        position
    }

    pub fn def_in(&self, state: &State, cell: usize) -> DefId {
        state.defs.get(cell).unwrap_or(self.now.cells[cell].1)
    }

    pub fn get(&self, cell: usize) -> DefId {
        self.def_in(&self.now.state, cell)
    }

    pub fn set(&mut self, cell: usize, def: DefId) {
        self.now.state.defs.set(cell, def);
    }

    fn read(&mut self, id: VariableId) -> DefId {
        let cell = self.cell(Cell::Variable(id));
        let variable = self.module.variable(id);
        // While a coroutine is paused, the function around it runs on.
        let paused = variable.function != self.function() && self.module.function(self.function()).deferred;
        let others = match paused && variable.assignments.len() > 1 {
            true => Some(self.anywhere(id)),
            false => self.foreign(id),
        };
        match others {
            Some(others) => self.add(Def::Merged(vec![self.get(cell), others])),
            None => self.get(cell),
        }
    }

    /// Changes a variable, and forgets the guards on paths that start at it.
    pub fn change(&mut self, cell: usize, def: DefId) {
        self.set(cell, def);
        self.now.changes.push(cell);
        self.forget(|walk, path| walk.steps(path).any(|(parent, _)| parent == cell));
    }

    fn steps(&self, path: usize) -> impl Iterator<Item = (usize, Word)> {
        let step = |cell: usize| match self.now.cells[cell].0 {
            Cell::Path(parent, key) => Some((parent, key)),
            _ => None,
        };
        std::iter::successors(step(path), move |(parent, _)| step(*parent))
    }

    fn forget(&mut self, affected: impl Fn(&Self, usize) -> bool) {
        for position in 0..self.now.paths.len() {
            let path = self.now.paths[position];
            if self.get(path) != UNGUARDED && affected(self, path) {
                self.set(path, UNGUARDED);
                self.now.changes.push(path);
            }
        }
    }

    pub fn make_paths_stale(&mut self) {
        for position in 0..self.now.paths.len() {
            let path = self.now.paths[position];
            let def = self.get(path);
            if !matches!(self.flow.def(def), Def::Unguarded | Def::Stale(_)) {
                let stale = self.add(Def::Stale(def));
                self.set(path, stale);
                self.now.changes.push(path);
            }
        }
    }

    /// The cell that `node` reads. A path gets one only if `create` is set.
    fn cell_of(&mut self, node: NodeId, create: bool) -> Option<usize> {
        match self.module.kind(node) {
            Kind::Variable(variable) | Kind::Assign { variable, .. } => Some(self.cell(Cell::Variable(*variable))),
            Kind::Typed { value, .. } => self.cell_of(*value, create),
            Kind::Call(call) => self.cell_of(call.model?.1, create),
            // `row.get("kind", "a")` has what `row.get("kind")` has wherever that is there at all.
            Kind::Logic { operator: Logic::Default(_), left, right } if self.module.modelling(node).is_some() => {
                let has_parts = !matches!(self.module.kind(*right), Kind::Text(_) | Kind::Absent(_) | Kind::Scalar(_))
                    && !matches!(self.module.kind(*right), Kind::Object(it) if it.entries.is_empty());
                if has_parts { None } else { self.cell_of(*left, create) }
            }
            // A request's data is marked as input, and is still a path.
            Kind::Either(choices)
                if let [mark, path] = choices[..]
                    && matches!(self.module.kind(mark), Kind::Opaque { .. }) =>
            {
                self.cell_of(path, create)
            }
            Kind::Read { target, key, .. } => {
                let path = Cell::Path(self.cell_of(*target, create)?, self.module.kind(*key).literal()?);
                if create { Some(self.cell(path)) } else { self.now.positions.get(&path).copied() }
            }
            _ => None,
        }
    }

    fn record_facts(&mut self, access: NodeId, target: NodeId) {
        if self.now.paths.is_empty() {
            return;
        }
        let Some(target) = self.cell_of(target, false) else { return };
        let facts: Box<[(Word, DefId)]> = (self.now.paths.iter())
            .filter_map(|path| {
                let (parent, key) = self.steps(*path).next()?;
                (parent == target && self.get(*path) != UNGUARDED).then(|| (key, self.get(*path)))
            })
            .collect();
        if !facts.is_empty() {
            self.flow.facts.insert(access, facts);
        }
    }

    /// For each parameter that nothing reassigns: its position, its cell and its definition on entry.
    fn steady_parameters(&self) -> impl Iterator<Item = (usize, usize, DefId)> {
        let parameters = &self.module.function(self.function()).parameters;
        (parameters.iter().enumerate()).filter_map(|(position, parameter)| {
            let variable = parameter.variable?;
            let [only] = self.module.variable(variable).assignments[..] else { return None };
            let bound = self.flow.def_of(only).filter(|_| self.visited[only.index()])?;
            Some((position, *self.now.positions.get(&Cell::Variable(variable))?, bound))
        })
    }

    pub fn record_conditions(&mut self, node: NodeId) {
        let parameters = &self.module.function(self.function()).parameters;
        let conditions: Box<[(NodeId, DefId)]> = (self.steady_parameters())
            .filter(|(_, cell, bound)| self.get(*cell) != *bound)
            .map(|(position, cell, _)| (parameters[position].node, self.get(cell)))
            .chain(self.now.elements.iter().map(|(cell, element)| (*element, self.get(*cell))))
            .filter(|(_, def)| self.compares(*def))
            .collect();
        if !conditions.is_empty() {
            self.flow.conditions.insert(node, conditions);
        }
    }

    /// Whether `def` may have been narrowed by a real test. A statement such as `log(x)` is a guard on `x` too, but is
    /// not worth recording as a condition.
    fn compares(&self, mut def: DefId) -> bool {
        for _ in 0..MAX_CALLS {
            match self.flow.def(def) {
                Def::Guarded { prior, outcome: Outcome::Returned, .. } => def = *prior,
                other => return matches!(other, Def::Guarded { .. } | Def::Merged(_) | Def::Survived { .. }),
            }
        }
        false
    }

    /// Narrows whatever `test` looks at, in the current state.
    pub fn guard(&mut self, test: NodeId, outcome: Outcome) {
        let mut subjects = Vec::new();
        match self.module.kind(test) {
            Kind::Test { test: Test::Equals | Test::Coerced | Test::Identical, subject, against } => {
                subjects.extend([Some(*subject), *against])
            }
            Kind::Test { subject, .. } => subjects.push(Some(*subject)),
            Kind::Call(call) => {
                let modelled = call.model.map(|(_, model)| self.module.kind(model));
                match modelled {
                    Some(Kind::Test { subject, .. }) => subjects.push(Some(*subject)),
                    Some(_) => {}
                    None => subjects.extend(call.arguments.iter().map(|argument| {
                        matches!(argument.passing, Passing::Position | Passing::Keyword(_)).then_some(argument.value)
                    })),
                }
            }
            _ => {}
        }
        if outcome != Outcome::Returned {
            subjects.push(Some(test));
        }
        for subject in subjects.into_iter().flatten() {
            let Some(cell) = self.cell_of(subject, true) else { continue };
            // The test itself may have assigned the variable again since it read it.
            let is_between = |assigned: &NodeId| subject < *assigned && *assigned < test;
            let is_reassigned = match *self.module.kind(subject) {
                Kind::Variable(id) => self.module.variable(id).assignments.iter().any(is_between),
                _ => false,
            };
            if is_reassigned || self.last_assigned(cell).as_ref().is_some_and(is_between) {
                continue;
            }
            let prior = self.get(cell);
            let mut def = self.add(Def::Guarded { prior, subject, test, outcome });
            // The call that was given the path's value may have changed the path, as may one in another operand.
            let is_call =
                |node: u32| matches!(self.module.kind(NodeId(node)), Kind::Call(call) if call.model.is_none());
            let is_path = matches!(self.now.cells[cell].0, Cell::Path(..));
            if matches!(self.flow.def(prior), Def::Stale(_)) && is_call(test.0)
                || is_path && (subject.0 + 1..test.0).any(is_call)
            {
                def = self.add(Def::Stale(def));
            }
            self.set(cell, def);
        }
    }

    fn last_assigned(&self, cell: usize) -> Option<NodeId> {
        match self.flow.def(self.get(cell)) {
            Def::Assigned(node) => Some(*node),
            _ => None,
        }
    }

    pub fn visit(&mut self, id: NodeId) {
        if std::mem::replace(&mut self.visited[id.index()], true) {
            return;
        }
        let kind = self.module.kind(id);
        // The operand that is written first runs first, as `list` does in `list.some((it) => it === subject)`.
        if let Kind::Test { subject, against: Some(against), .. } = *kind
            && against < subject
        {
            self.visit(against);
        }
        match kind {
            Kind::Variable(variable) => self.flow.of_node[id.index()] = Some(self.read(*variable)),
            Kind::Assign { variable, value } => {
                self.visited[id.index()] = false;
                self.visit(*value);
                self.record_conditions(id);
                self.visited[id.index()] = true;
                let cell = self.cell(Cell::Variable(*variable));
                self.change(cell, self.flow.def_of(id).unwrap_or(UNGUARDED));
                if self.now.loop_start.is_some() && matches!(self.module.kind(*value), Kind::View { .. }) {
                    self.now.elements.push((cell, *value));
                }
            }
            Kind::Function(function) => self.enter(*function),
            Kind::Return(value) => self.leave(id, *value),
            Kind::Block(items) => self.block(items),
            Kind::Logic { .. }
            | Kind::Branch { .. }
            | Kind::Loop(_)
            | Kind::Breakable { .. }
            | Kind::Break(_)
            | Kind::Continue(_)
            | Kind::Throw
            | Kind::Try(_) => self.control(id),
            _ => kind.operands(|operand| self.visit(operand)),
        }
        match kind {
            Kind::Read { target, .. } => self.record_facts(id, *target),
            Kind::Store { target, key, .. } => {
                self.record_facts(id, *target);
                match key.and_then(|key| self.module.kind(key).literal()) {
                    Some(key) => self.forget(|walk, path| walk.steps(path).any(|(_, step)| may_coincide(key, step))),
                    None => self.make_paths_stale(),
                }
            }
            Kind::Call(call) if call.model.is_some() => {}
            Kind::Call(_)
            | Kind::Await(_)
            | Kind::Merge { .. }
            | Kind::Disturb(_)
            | Kind::Opaque { result: Opacity::Escape(_), .. } => self.make_paths_stale(),
            _ => {}
        }
    }

    fn block(&mut self, items: &[NodeId]) {
        for item in items {
            let is_new = !self.visited[item.index()];
            self.visit(*item);
            if is_new && matches!(self.module.kind(*item), Kind::Call(call) if call.model.is_none()) {
                self.guard(*item, Outcome::Returned);
            }
        }
    }

    fn enter(&mut self, id: FunctionId) {
        let function = self.module.function(id);
        if function.missing.is_none() {
            function.parameters.iter().filter_map(|it| it.default).for_each(|default| self.visit(default));
        }
        let verdicts = vec![Default::default(); function.parameters.len()];
        let inner = Activation { id: Some(id), verdicts, ..Activation::default() };
        self.outer.push(std::mem::replace(&mut self.now, inner));
        self.visit(function.body);
        if let Some(sequence) = function.generates {
            self.flow.returns[id.index()] = vec![sequence];
        } else if !function.deferred {
            for (position, _, bound) in Vec::from_iter(self.steady_parameters()) {
                let verdicts = std::mem::take(&mut self.now.verdicts[position])
                    .map(|defs| (!defs.contains(&bound)).then(|| self.add(Def::Merged(defs))));
                if verdicts.iter().any(Option::is_some) {
                    self.flow.verdicts.insert(function.parameters[position].node, verdicts);
                }
            }
        }
        self.now = self.outer.pop().unwrap_or_default();
    }

    fn leave(&mut self, node: NodeId, value: NodeId) {
        let reachable = !self.now.state.unreachable;
        self.record_conditions(node);
        let (holds, fails) = self.split(value);
        for (position, cell, _) in Vec::from_iter(self.steady_parameters()) {
            for (state, outcome) in [(&holds, Outcome::True), (&fails, Outcome::False)] {
                if !state.unreachable {
                    let def = self.def_in(state, cell);
                    self.now.verdicts[position][outcome as usize].push(def);
                    self.now.verdicts[position][Outcome::Returned as usize].push(def);
                }
            }
        }
        if reachable {
            let function = self.function();
            self.flow.returns[function.index()].push(node);
        }
        self.now.state = holds;
        self.exit();
    }

    pub fn exit(&mut self) {
        self.now.exits += 1;
        self.now.state.unreachable = true;
    }
}

/// Whether two keys may name one part, as the positions `0` and `-1` do in a list of one.
fn may_coincide(one: Word, other: Word) -> bool {
    let from_end = |key: Word| key.parse::<i64>().ok().map(i64::is_negative);
    one == other || from_end(one).zip(from_end(other)).is_some_and(|(one, other)| one != other)
}
