//! Puts questions and answers into words, for the journal.

use vocable_ir::{Kind, Printer, Target, Word};

use super::context::Frame;
use super::question::{Answer, Question};
use super::{Atom, Context, Selector, Tracer, Usage, Use};
use crate::program::At;

/// Longer code is cut short.
const MAX_CODE_CHARS: usize = 40;
/// Of a larger answer, the rest is only counted.
const MAX_SHOWN: usize = 12;

impl Tracer<'_> {
    pub(super) fn describe(&self, question: Question, at: At) -> String {
        let code = self.code(at);
        match question {
            Question::Node(_, context) => format!("Node {code} in {}", self.context(context)),
            Question::Def(_, def, context) => {
                let printer =
                    Printer { module: self.program.module(at.unit), file: self.program.sources.file(at.unit) };
                format!("Def d{} ({}) in {}", def.0, printer.def(def), self.context(context))
            }
            Question::Part(_, context, selector) => {
                let part = match selector {
                    Selector::Key(key) => format!("{:?}", key.as_str()),
                    Selector::Values => "values".to_owned(),
                    Selector::Keys => "keys".to_owned(),
                };
                format!("Part {part} of {code} in {}", self.context(context))
            }
            Question::Attribute(holder, name) => format!("Attribute {name} of {}", self.describe_atom(holder)),
            Question::Lineage(_) => format!("Lineage of {code}"),
            Question::Family(_) => format!("Family of {code}"),
            Question::Patches(_, name) => format!("Patches of {name} in {}", self.program.sources.file(at.unit).path),
            Question::Uses(_, context, following) => {
                format!("Uses of {code} as a {following:?} in {}", self.context(context))
            }
            Question::Given(_, context) => format!("Types given to {code} in {}", self.context(context)),
            Question::Callers(_) => format!("Callers of {code}"),
            Question::Accesses(language, name, intent) => format!("Accesses that {intent:?} {name} in {language}"),
            Question::Reflections(_) => format!("Reflections of {code}"),
        }
    }

    pub(super) fn describe_answer(&self, Answer { values, uses, .. }: &Answer) -> String {
        let all = values.iter().map(|it| self.describe_atom(it)).chain(uses.iter().map(|it| self.describe_use(it)));
        let mut shown: Vec<String> = all.take(MAX_SHOWN).collect();
        let more = values.len() + uses.iter().count() - shown.len();
        shown.extend((more > 0).then(|| format!("and {more} more")));
        format!("{{{}}}", shown.join(", "))
    }

    fn line(&self, at: At) -> String {
        let file = self.program.sources.file(at.unit);
        format!("{}:{}", file.path, file.position(self.program.node(at).span).0)
    }

    /// A node's place, its number and the start of its code.
    pub fn code(&self, at: At) -> String {
        let (module, span) = (self.program.module(at.unit), self.program.node(at).span);
        let code = match *module.kind(at.node) {
            // A read that a piece captures has no place of its own in the text.
            Kind::Variable(id) if !module.variable(id).name.is_empty() => module.variable(id).name.as_str(),
            _ => &self.program.sources.file(at.unit).text[span.range()],
        };
        let start: String = code.lines().next().unwrap_or_default().chars().take(MAX_CODE_CHARS).collect();
        format!("{} %{} `{start}{}`", self.line(at), at.node.0, if start.len() < code.len() { "…" } else { "" })
    }

    /// From the root to the innermost call.
    fn context(&self, context: Context) -> String {
        match self.frames[context.index()] {
            Frame::Root(Context::LIVE) => "LIVE".to_owned(),
            Frame::Root(Context::SEALED) => "SEALED".to_owned(),
            Frame::Root(_) => "ANY".to_owned(),
            Frame::Call { site, caller, .. } => format!("{} > call at {}", self.context(caller), self.line(site)),
            Frame::Within { callee, root } => {
                format!("{} within {}", self.context(root), self.context(callee.captured))
            }
            Frame::Pinned { at, value, inner } => {
                format!("{} where %{} is {}", self.context(inner), at.node.0, self.describe_atom(self.atom(value)))
            }
        }
    }

    fn describe_use(&self, found: Use) -> String {
        let usage = match found.usage {
            Usage::Target => "changed".to_owned(),
            Usage::Callee { .. } => "called".to_owned(),
            Usage::Base => "extended".to_owned(),
            Usage::Key => "a key".to_owned(),
            Usage::Tested => "tested".to_owned(),
            Usage::Spliced => "spliced into a string".to_owned(),
            Usage::Handed => "handed to a library".to_owned(),
            Usage::Held(_) => "given a type".to_owned(),
            Usage::Escape(reason) => format!("?{}", reason.name()),
        };
        format!("{usage} at {}", self.line(found.user))
    }

    fn describe_atom(&self, atom: Atom) -> String {
        let registry = &self.slots.registry;
        let class = |at: At| self.program.class(at).map_or(Word::default(), |class| class.name);
        match atom {
            Atom::Text { text, .. } => format!("{:?}", text.as_str()),
            Atom::Vouched { text, by } => format!("{}:{:?}", registry[by.vocabulary].name, text.as_str()),
            Atom::Unlisted(vocabulary) => format!("{}:unlisted", registry[vocabulary].name),
            Atom::Table(entry) => format!("table of {}", registry[entry.vocabulary].name),
            Atom::Absent(spelling) | Atom::Scalar(Some(spelling)) => spelling.to_string(),
            Atom::Vacant { .. } => "vacant".to_owned(),
            Atom::Scalar(None) => "scalar".to_owned(),
            Atom::Member { class: at, name, .. } => format!("{}.{name}", class(at)),
            Atom::Object { at, .. } => format!("object at {}", self.line(at)),
            Atom::Pair { at, .. } => format!("pair of the object at {}", self.line(at)),
            Atom::Function(closure) => format!("function at {}", self.line(closure.at)),
            Atom::Class { at, exact: true } => format!("class {}", class(at)),
            Atom::Class { at, exact: false } => format!("class {} or a subclass", class(at)),
            Atom::Instance { class: at, made: Some((call, _)) } => {
                format!("{} made at {}", class(at), self.line(call))
            }
            Atom::Instance { class: at, made: None } => format!("any {}", class(at)),
            Atom::Super { after, .. } => format!("super of {}", class(after)),
            Atom::Module(Target::File(file)) => format!("module {}", self.program.sources.set.get(file).path),
            Atom::Module(Target::Folder(folder)) => format!("package {folder}"),
            Atom::External { name, .. } => format!("external {name}"),
            Atom::Unknown { reason, at } => format!("?{} at {}", reason.name(), self.line(at)),
            Atom::Missing => "missing".to_owned(),
        }
    }
}
