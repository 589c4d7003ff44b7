//! What Django's fields and SQLAlchemy's types share: how a column of text keeps a vocabulary.

use vocable_semantics::Vocabulary;

use crate::names::{Reader, of_type, of_unknown};
use crate::plan::{Plan, aliases};
use crate::text::{joined, put, quoted};

/// A column is this wide unless a value is longer, so that a new value seldom alters the column's type.
const LENGTH: usize = 255;

/// The checker reads `_holds` too, as the annotation of a model's field.
const BASE: &str = r#"class _Column:
    """How a column of text keeps one vocabulary."""

    _name: ClassVar[str]
    _vocabulary: ClassVar[Any]
    _holds: ClassVar[Any]
    _aliases: ClassVar[tuple[str, ...]] = ()
    _unknown: ClassVar[type[str] | None] = None
    _length: ClassVar[int] = $LENGTH

    def _known(self, value: object) -> StrEnum:
        member = _member(self._vocabulary, value)
        if member is None:
            raise _mismatch("$", f"a value of {self._name}", value)
        return member

    def _read(self, text: str) -> str:
        if self._unknown is not None and _member(self._vocabulary, text) is None:
            return self._unknown(text)
        return self._known(text)

    def _write(self, value: object) -> str:
        # A tolerant column takes back the unknown values that it gives, but no bare string.
        return str(value if isinstance(value, self._holds) else self._known(value))

    def _stored_aliases(self, values: Collection[object]) -> list[str]:
        """What else a row may hold, and be read as one of `values`."""
        members = [_member(self._vocabulary, value) for value in values]
        return [alias for alias in self._aliases if self._known(alias) in members]
"#;

/// One framework's classes for columns.
pub(super) struct Framework {
    /// Defines `base`.
    pub support: &'static str,
    pub base: &'static str,
    /// A class's name, from its vocabulary's.
    pub class: fn(&str) -> String,
    /// Lines that each class needs in its own body.
    pub body: &'static str,
}

pub(super) fn blocks<'f>(plan: &Plan, frameworks: impl Iterator<Item = &'f Framework>) -> Vec<String> {
    let mut blocks = Vec::new();
    for framework in frameworks.filter(|_| !plan.vocabularies.is_empty()) {
        blocks.extend(blocks.is_empty().then(|| BASE.replace("$LENGTH", &LENGTH.to_string())));
        blocks.push(framework.support.to_owned());
        for vocabulary in &plan.vocabularies {
            blocks.extend(plan.readers().iter().map(|reader| class(framework, vocabulary, *reader)));
        }
    }
    blocks
}

fn class(framework: &Framework, vocabulary: &Vocabulary, reader: Reader) -> String {
    let (own, mut out) = (reader.name(&vocabulary.name), String::new());
    let (name, held) = (of_type(&vocabulary.name), of_type(&own));
    put!(out, "class {}({}):", (framework.class)(&own), framework.base);
    put!(out, "    \"\"\"A column of `{held}`. It reads an alias as its value.\"\"\"\n");
    put!(out, "    _name = {}\n    _vocabulary = {name}\n    _holds = {held}", quoted(&vocabulary.name));
    if aliases(vocabulary).next().is_some() {
        put!(out, "    _aliases = ({})", joined(aliases(vocabulary).map(|it| quoted(it) + ","), " "));
    }
    if reader == Reader::Tolerant {
        put!(out, "    _unknown = {}", of_unknown(&vocabulary.name));
    }
    let longest = vocabulary.values.iter().flat_map(|it| it.spellings()).map(|it| it.chars().count()).max();
    longest.into_iter().filter(|it| *it > LENGTH).for_each(|length| put!(out, "    _length = {length}"));
    out + framework.body
}
