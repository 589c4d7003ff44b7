//! Which assignments and guards reach each read of a variable.
//!
//! One pass over each function builds a graph of [`Def`]s, much as SSA construction does. A guard
//! is a definition too, so narrowing needs no second analysis. Paths such as `row["kind"]` are
//! tracked like variables, but only from a guard on them up to whatever might change them.

mod control;
mod table;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FunctionId, Kind, Module, Multimap, NodeId, VariableId, Word, id};

id!(DefId);

pub enum Def {
    /// No guard holds of a path such as `row.kind`, so it must be read from its container.
    Unguarded,
    /// The variable has not been assigned.
    Unassigned(VariableId),
    /// An `Assign` node.
    Assigned(NodeId),
    Merged(Vec<DefId>),
    /// A merge of values that may be from earlier on: at the head of a loop, where values of an earlier turn come
    /// back, or for a variable whose assignments may have run in any order.
    Looped(Vec<DefId>),
    /// What `subject` held, given that `test` came out this way.
    Guarded {
        prior: DefId,
        subject: NodeId,
        test: NodeId,
        outcome: Outcome,
    },
    /// `prior`, given that the call that ends a branch returned. After `if x is None: fail()`, that branch adds nothing
    /// to `x` if `fail` always raises.
    Survived {
        prior: DefId,
        call: NodeId,
    },
    /// A guard on a path, and then something that could have changed it, as in `if row.kind == "a": save(row)`.
    Stale(DefId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    True,
    False,
    /// The test is a call, and did not raise.
    Returned,
}

#[derive(Clone, Copy, PartialEq)]
enum Follower {
    Def(DefId),
    Read(NodeId),
}

#[derive(Default)]
pub struct Flow {
    /// Each with the function in whose activation it holds.
    defs: Vec<(Def, FunctionId)>,
    /// For a `Variable` node what it reads, and for an `Assign` what it makes.
    of_node: Vec<Option<DefId>>,
    followers: Multimap<Follower>,
    /// By variable: every assignment, whenever it runs.
    anywhere: FxHashMap<VariableId, DefId>,
    /// By variable: what an importer sees.
    exported: FxHashMap<VariableId, DefId>,
    unassigned: FxHashMap<VariableId, DefId>,
    /// By read or store: the guards that hold of its target's keys. Under `if row.kind == "a"`, `row.name` has one for
    /// `kind`.
    facts: FxHashMap<NodeId, Box<[(Word, DefId)]>>,
    /// By return, assignment or arm: each parameter or loop element that was tested on the way to it, with its narrowed
    /// definition. If one of those can hold nothing, the node is not reached.
    conditions: FxHashMap<NodeId, Box<[(NodeId, DefId)]>>,
    /// By parameter node, for each [`Outcome`]: what it holds when the function returns something true, something
    /// false, or anything at all.
    verdicts: FxHashMap<NodeId, [Option<DefId>; 3]>,
    /// By function: the `Return` nodes that can be reached.
    returns: Vec<Vec<NodeId>>,
}

const UNGUARDED: DefId = DefId(0);

impl Flow {
    #[inline]
    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.index()].0
    }

    pub fn ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.defs.len() as u32).map(DefId)
    }

    pub fn function_of(&self, id: DefId) -> FunctionId {
        self.defs[id.index()].1
    }

    /// `None` for a name in a type, which never runs.
    #[inline]
    pub fn def_of(&self, node: NodeId) -> Option<DefId> {
        self.of_node[node.index()]
    }

    /// The `Variable` nodes that can get the value of `def`.
    pub fn reads(&self, def: DefId) -> Vec<NodeId> {
        let (mut reads, mut waiting, mut seen) = (Vec::new(), vec![def], FxHashSet::default());
        while let Some(def) = waiting.pop() {
            for follower in self.followers.get(def.index()) {
                match *follower {
                    Follower::Def(next) if seen.insert(next) => waiting.push(next),
                    Follower::Def(_) => {}
                    Follower::Read(node) => reads.push(node),
                }
            }
        }
        reads.sort();
        reads
    }

    /// `parts`, with each nested merge that nothing else uses replaced by its own parts. So a long run of branches
    /// makes one set of values rather than one for each.
    pub fn merged(&self, parts: &[DefId]) -> Vec<DefId> {
        let (mut all, mut waiting) = (Vec::new(), Vec::from_iter(parts.iter().rev()));
        while let Some(part) = waiting.pop() {
            match self.def(*part) {
                Def::Merged(inner) if self.followers.get(part.index()).len() == 1 => waiting.extend(inner.iter().rev()),
                _ => all.push(*part),
            }
        }
        all
    }

    pub fn exported(&self, variable: VariableId) -> Option<DefId> {
        self.exported.get(&variable).copied()
    }

    pub fn unassigned(&self, variable: VariableId) -> Option<DefId> {
        self.unassigned.get(&variable).copied()
    }

    pub fn fact(&self, access: NodeId, key: Word) -> Option<DefId> {
        self.facts.get(&access)?.iter().find(|(name, _)| *name == key).map(|(_, def)| *def)
    }

    pub fn has_facts(&self, access: NodeId) -> bool {
        self.facts.contains_key(&access)
    }

    pub fn conditions(&self, node: NodeId) -> &[(NodeId, DefId)] {
        self.conditions.get(&node).map_or(&[], |conditions| conditions)
    }

    /// What a parameter holds when its function has that outcome, if its guards say anything.
    pub fn verdict(&self, parameter: NodeId, outcome: Outcome) -> Option<DefId> {
        self.verdicts.get(&parameter)?[outcome as usize]
    }

    pub fn returns(&self, function: FunctionId) -> &[NodeId] {
        &self.returns[function.index()]
    }

    /// The one `Assign` node behind `def`, seen through any guards.
    pub fn sole_assignment(&self, mut def: DefId) -> Option<NodeId> {
        let mut budget = 64;
        loop {
            def = match self.def(def) {
                Def::Assigned(node) => return Some(*node),
                Def::Guarded { prior, .. } | Def::Survived { prior, .. } => *prior,
                Def::Merged(parts) => return self.shared_assignment(parts, &mut budget),
                _ => return None,
            };
        }
    }

    fn shared_assignment(&self, parts: &[DefId], budget: &mut usize) -> Option<NodeId> {
        let (mut found, mut waiting) = (None, parts.to_vec());
        while let Some(def) = waiting.pop() {
            *budget = budget.checked_sub(1)?;
            match self.def(def) {
                Def::Assigned(node) if *found.get_or_insert(*node) == *node => {}
                Def::Guarded { prior, .. } | Def::Survived { prior, .. } => waiting.push(*prior),
                Def::Merged(parts) => waiting.extend(parts),
                _ => return None,
            }
        }
        found
    }

    fn add(&mut self, def: Def, function: FunctionId) -> DefId {
        self.defs.push((def, function));
        DefId(self.defs.len() as u32 - 1)
    }
}

pub(super) fn analyse(module: &Module) -> Flow {
    let mut flow = Flow {
        defs: Vec::with_capacity(module.nodes.len() / 2),
        of_node: vec![None; module.nodes.len()],
        returns: vec![Vec::new(); module.functions.len()],
        ..Flow::default()
    };
    flow.add(Def::Unguarded, FunctionId::TOP);
    for (id, node) in module.ids().zip(&module.nodes) {
        if let Kind::Assign { .. } = node.kind {
            flow.of_node[id.index()] = Some(flow.add(Def::Assigned(id), node.function));
        }
    }
    let mut flow = walk::Walk::new(module, flow).run();

    let mut edges = Vec::with_capacity(module.nodes.len());
    for ((def, _), id) in flow.defs.iter().zip((0..).map(DefId)) {
        let priors = match def {
            Def::Merged(parts) | Def::Looped(parts) => parts.as_slice(),
            Def::Guarded { prior, .. } | Def::Survived { prior, .. } => std::slice::from_ref(prior),
            _ => &[],
        };
        edges.extend(priors.iter().map(|prior| (prior.0, Follower::Def(id))));
    }
    for (id, node) in module.ids().zip(&module.nodes) {
        if let (Kind::Variable(_), Some(def)) = (&node.kind, flow.def_of(id)) {
            edges.push((def.0, Follower::Read(id)));
        }
    }
    flow.defs.shrink_to_fit();
    flow.followers = Multimap::new(flow.defs.len(), edges);
    flow
}
