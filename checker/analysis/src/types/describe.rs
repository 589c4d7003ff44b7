//! Puts types into words, for `vocable debug trace`.

use super::{Ty, TypeId, Types, Typing};
use crate::program::At;

/// A type's parts are shown only so deep.
const MAX_NESTING: usize = 3;

impl Typing<'_> {
    pub fn describe(&mut self, types: &Types) -> String {
        self.union(types, MAX_NESTING)
    }

    fn union(&mut self, types: &Types, nesting: usize) -> String {
        let arms: Vec<String> = types.iter().map(|arm| self.arm(arm, nesting)).collect();
        if arms.is_empty() { "nothing".to_owned() } else { arms.join(" | ") }
    }

    fn parts(&mut self, parts: &[TypeId], nesting: usize) -> String {
        let Some(nesting) = nesting.checked_sub(1) else { return "…".to_owned() };
        let part = |id: &TypeId| {
            let types = self.force(*id);
            self.union(&types, nesting)
        };
        parts.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    fn arm(&mut self, id: TypeId, nesting: usize) -> String {
        let program = self.program;
        let line = |at: At| {
            let file = program.sources.file(at.unit);
            format!("{}:{}", file.path, file.position(program.node(at).span).0)
        };
        match self.ty(id) {
            Ty::Plain => "plain".to_owned(),
            Ty::Guess => "more".to_owned(),
            Ty::Limit => "?limit".to_owned(),
            Ty::Unknown { at, loss } => format!("?{} at {}", loss.name(), line(at)),
            Ty::Foreign { at, .. } => format!("foreign at {}", line(at)),
            Ty::Input { is_response } => if is_response { "response" } else { "input" }.to_owned(),
            Ty::Text(text) => format!("{:?}", text.as_str()),
            Ty::Instance { class, .. } => match program.class(class).map(|it| it.name).filter(|it| !it.is_empty()) {
                Some(name) => name.to_string(),
                None => format!("record at {}", line(class)),
            },
            Ty::Class(of) => format!("type<{}>", self.parts(&[of], nesting)),
            Ty::Fields { of, .. } => format!("fields<{}>", self.parts(&[of], nesting)),
            Ty::Field { .. } if let Some(name) = self.mark(id) => format!("strings at {}", line(name)),
            Ty::Field { holder, name, .. } => format!("{}.{name}", self.parts(&[holder], nesting)),
            Ty::Literal { at, .. } => format!("literal at {}", line(at)),
            Ty::List(of) => format!("list<{}>", self.parts(&[of], nesting)),
            Ty::Table(of) => format!("map<{}>", self.parts(&[of], nesting)),
            Ty::Tuple(items) => format!("[{}]", self.parts(&self.items(items), nesting)),
            Ty::Function { at, .. } => format!("function at {}", line(at)),
            Ty::Module(_) => "module".to_owned(),
            Ty::Named { name, .. } => format!("external {name}"),
            Ty::Library { class, arguments, .. } => format!("{class}<{}>", self.parts(&self.items(arguments), nesting)),
            Ty::Modelled(it) => format!("model of {}", self.models(it.at).row(it.row).name),
            Ty::Variable(_) => "variable".to_owned(),
            Ty::Union(_) | Ty::Of(..) | Ty::Written(..) | Ty::Termed(_) => self.parts(&[id], nesting),
        }
    }
}
