//! What the tracer was asked about one line, for those who work on it.

use vocable_ir::{File, Kind};

use crate::analysis::Analysis;
use crate::program::At;
use crate::sites;
use crate::trace::Context;

/// Each part has one question a line, with those that it led to indented below it.
pub struct Journal {
    /// What was asked to find sites, and to prove what they write.
    pub writes: String,
    /// What was asked to follow the values of slots to tests and tables.
    pub reads: String,
    /// If neither asked anything, what would be asked for the values that the line assigns, passes or returns.
    pub unasked: String,
    /// The type of each name, read and call, and the type that each literal is given.
    pub types: String,
}

impl Analysis {
    /// Repeats the whole search for sites, since what a question can afford depends on those before it.
    pub fn journal(&self, file: &File, line: usize) -> Journal {
        let (program, sources) = (&*self.program, &self.program.sources);
        let is_here = |at: At| sources.file(at.unit).id == file.id && file.position(program.node(at).span).0 == line;
        let [writes, reads] = sites::journals(&self.slots, &self.origins, &is_here);

        let mut tracer = self.tracer().with_journal();
        for unit in sources.with_pieces(sources.top_of(file.id)).filter(|_| writes.is_empty() && reads.is_empty()) {
            let module = program.module(unit);
            for node in module.ids().filter(|node| module.modelling(*node).is_none()) {
                let values = match module.kind(node) {
                    Kind::Assign { value, .. } | Kind::Store { value, .. } | Kind::Return(value) => vec![*value],
                    Kind::Call(call) => call.arguments.iter().map(|it| it.value).collect(),
                    _ => continue,
                };
                let here = values.into_iter().map(|node| At { unit, node }).filter(|at| is_here(*at));
                here.for_each(|at| drop(tracer.eval(at, Context::LIVE)));
            }
        }
        let (unasked, mut types) = (tracer.journal(&is_here), String::new());
        for unit in sources.with_pieces(sources.top_of(file.id)) {
            let module = program.module(unit);
            let nodes = module.ids().filter(|node| module.modelling(*node).is_none());
            for at in nodes.map(|node| At { unit, node }).filter(|at| is_here(*at)) {
                let found = match module.kind(at.node) {
                    Kind::Object(_) => tracer.types(at, Context::ANY, &|typing, env| typing.wanted(at, env)),
                    Kind::Variable(_) | Kind::Read { .. } | Kind::Call(_) | Kind::Assign { .. } => {
                        tracer.types(at, Context::ANY, &|typing, env| typing.of(at, env))
                    }
                    _ => continue,
                };
                types += &format!("{}: {}\n", tracer.code(at), tracer.typing().describe(&found));
            }
        }
        Journal { writes, reads, unasked, types }
    }
}
