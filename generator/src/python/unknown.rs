//! The strings that a tolerant reader keeps although they are no values.

use vocable_semantics::Vocabulary;

use super::{parser, pydantic};
use crate::names::{Reader, of_type, of_unknown};
use crate::plan::Plan;
use crate::text::put;

const BASE: &str = r#"class _Unknown(str):
    """A string that is neither a value nor an alias. It cannot be made from one that is."""

    __slots__ = ()
    _vocabulary: ClassVar[type[StrEnum]]

    def __new__(cls, value: str) -> Self:
        self = super().__new__(cls, value)
        if _member(cls._vocabulary, self) is not None:
            raise ValueError(f"{value!r} is known to {cls._vocabulary.__name__}")
        return self

    @classmethod
    def _decode(cls, text: str) -> str:
        member = _member(cls._vocabulary, text)
        return cls(text) if member is None else member

    def __reduce__(self) -> tuple[object, ...]:
        # The program that unpickles it may know the value.
        return self._decode, (str(self),)

    @property
    def value(self) -> str:
        """The string as it was read."""
        return str(self)

    @property
    def label(self) -> str:
        """The same, since only a newer registry has its label."""
        return str(self)
"#;

pub(super) fn blocks(plan: &Plan) -> impl Iterator<Item = String> {
    let base = format!("{BASE}{}", if plan.options.pydantic { pydantic::UNKNOWN_SCHEMA } else { "" });
    (!plan.vocabularies.is_empty()).then_some(base).into_iter().chain(plan.vocabularies.iter().map(|it| unknown(it)))
}

fn unknown(vocabulary: &Vocabulary) -> String {
    let own = Reader::Tolerant.name(&vocabulary.name);
    let (known, unknown, either) = (of_type(&vocabulary.name), of_unknown(&vocabulary.name), of_type(&own));
    let mut out = String::new();
    put!(
        out,
        "class {unknown}(_Unknown):\n    \"\"\"A string that is neither a value nor an alias of `{known}`.\"\"\"\n"
    );
    put!(out, "    __slots__ = ()\n    _vocabulary = {known}\n\n\n{either} = {known} | {unknown}");
    put!(out, "\n\ndef {}(value: object, path: str = \"$\") -> {either}:", parser(&own));
    put!(
        out,
        "    \"\"\"Decodes a value or an alias, and keeps any other string. Raises `DecodeError` for what is no string.\"\"\""
    );
    put!(out, "    if isinstance(value, str) and _member({known}, value) is None:\n        return {unknown}(value)");
    put!(out, "    return {}(value, path)", parser(&vocabulary.name));
    out
}
