//! Resolves names to variables. A name may be used before its declaration is seen, so each use
//! gets a stand-in for its scope, and [`Scopes::resolve`] maps stand-ins to declarations at the end.

use rustc_hash::FxHashMap;

use crate::{FunctionId, Variable, VariableId, Word};

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Function,
    Block,
    /// Holds a class's names, which scopes inside it do not see.
    Class,
    /// A block whose variables all turns of its loop share.
    Loop,
}

struct Scope {
    kind: ScopeKind,
    parent: Option<usize>,
    function: FunctionId,
    names: FxHashMap<Word, VariableId>,
    /// Names that an assignment here does not declare, with the scope where their search starts.
    outer: Vec<(Word, usize)>,
}

pub(crate) struct Scopes {
    scopes: Vec<Scope>,
    current: usize,
    pub variables: Vec<Variable>,
    homes: Vec<usize>,
}

impl Scopes {
    pub fn new() -> Self {
        let (variables, homes) = (Vec::with_capacity(64), Vec::with_capacity(64));
        let mut scopes = Self { scopes: Vec::new(), current: 0, variables, homes };
        scopes.enter(ScopeKind::Function, FunctionId::TOP);
        scopes
    }

    pub fn enter(&mut self, kind: ScopeKind, function: FunctionId) {
        let parent = (!self.scopes.is_empty()).then_some(self.current);
        self.current = self.scopes.len();
        self.scopes.push(Scope { kind, parent, function, names: FxHashMap::default(), outer: vec![] });
    }

    pub fn leave(&mut self) {
        self.current = self.scopes[self.current].parent.unwrap_or(0);
    }

    pub fn kind(&self) -> ScopeKind {
        self.scopes[self.current].kind
    }

    fn outward(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |scope| self.scopes[*scope].parent)
    }

    fn fresh(&mut self, scope: usize, name: Word) -> VariableId {
        self.variables.push(Variable {
            name,
            function: self.scopes[scope].function,
            declared: false,
            global: scope == 0,
            per_iteration: self.scopes[scope].kind == ScopeKind::Block,
            annotation: None,
            types: Vec::new(),
            assignments: Vec::new(),
            exported_as: Vec::new(),
        });
        self.homes.push(scope);
        VariableId(self.variables.len() as u32 - 1)
    }

    fn stand_in(&mut self, scope: usize, name: Word) -> VariableId {
        if let Some(known) = self.scopes[scope].names.get(&name) {
            return *known;
        }
        let variable = self.fresh(scope, name);
        self.scopes[scope].names.insert(name, variable);
        variable
    }

    fn declare_in(&mut self, scope: usize, name: Word) -> VariableId {
        if let Some((_, start)) = self.scopes[scope].outer.iter().find(|(outer, _)| *outer == name) {
            let start = *start;
            return if start == 0 { self.declare_in(0, name) } else { self.stand_in(start, name) };
        }
        let variable = self.stand_in(scope, name);
        self.variables[variable.index()].declared = true;
        variable
    }

    pub fn reference(&mut self, name: Word) -> VariableId {
        // A class body reads a name from outside until it has assigned it.
        let scope = self.outward(self.current).find(|id| {
            let scope = &self.scopes[*id];
            scope.kind != ScopeKind::Class || *id == self.current && scope.names.contains_key(&name)
        });
        self.stand_in(scope.unwrap_or(0), name)
    }

    pub fn declare(&mut self, name: Word) -> VariableId {
        self.declare_in(self.current, name)
    }

    /// Declares in the nearest scope that is no mere block.
    pub fn declare_hoisted(&mut self, name: Word) -> VariableId {
        let is_home = |id: &usize| matches!(self.scopes[*id].kind, ScopeKind::Function | ScopeKind::Class);
        let scope = self.outward(self.current).find(is_home).unwrap_or(0);
        self.declare_in(scope, name)
    }

    pub fn declare_global(&mut self, name: Word) -> VariableId {
        self.declare_in(0, name)
    }

    /// Makes `name` mean the file's variable, or else an enclosing function's, in this scope.
    pub fn borrow(&mut self, name: Word, global: bool) {
        let enclosing = self.outward(self.current).skip(1);
        let mut functions = enclosing.filter(|id| self.scopes[*id].kind == ScopeKind::Function);
        let start = if global { 0 } else { functions.next().unwrap_or(0) };
        drop(functions);
        if self.current != 0 {
            self.scopes[self.current].outer.push((name, start));
        }
    }

    pub fn temporary(&mut self) -> VariableId {
        let variable = self.fresh(self.current, Word::default());
        self.variables[variable.index()].declared = true;
        self.variables[variable.index()].global = false;
        variable
    }

    /// The variables declared so far in the outermost scope.
    pub fn globals(&self) -> Vec<VariableId> {
        let mut globals: Vec<VariableId> = self.scopes[0].names.values().copied().collect();
        globals.retain(|variable| self.variables[variable.index()].declared);
        globals.sort();
        globals
    }

    /// The variables without the stand-ins, and for each id given out so far, which of them it means.
    pub fn resolve(mut self) -> (Vec<Variable>, Vec<VariableId>) {
        let meant: Vec<VariableId> = (0..self.variables.len())
            .map(|index| match self.variables[index].declared {
                true => VariableId(index as u32),
                false => self.lookup(self.homes[index], self.variables[index].name),
            })
            .collect();
        let is_kept = |index: usize| meant.get(index).is_none_or(|it| it.index() == index);
        let count = (0..self.variables.len()).filter(|it| is_kept(*it)).count();
        let (mut kept, mut moved) = (Vec::with_capacity(count), Vec::with_capacity(self.variables.len()));
        for (index, variable) in self.variables.into_iter().enumerate() {
            moved.push(VariableId(kept.len() as u32));
            kept.extend(is_kept(index).then_some(variable));
        }
        (kept, meant.into_iter().map(|it| moved[it.index()]).collect())
    }

    fn lookup(&mut self, mut at: usize, name: Word) -> VariableId {
        loop {
            let scope = &self.scopes[at];
            let found = scope.names.get(&name).filter(|id| self.variables[id.index()].declared);
            let borrowed = scope.outer.iter().find(|(outer, _)| *outer == name);
            at = match (scope.kind, found, borrowed, scope.parent) {
                (_, _, _, None) => return self.stand_in(0, name),
                (ScopeKind::Class, _, _, Some(parent)) | (_, None, None, Some(parent)) => parent,
                (_, Some(variable), _, _) => return *variable,
                (_, None, Some((_, start)), _) => *start,
            };
        }
    }
}
