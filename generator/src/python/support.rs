//! The errors and private decoders at the top of a module.

use vocable_semantics::Shape;

use crate::plan::{Plan, shapes};

const DECODE_ERROR: &str = r#"class DecodeError(ValueError):
    """A value does not have the shape that the registry gives it."""

    def __init__(self, path: str, problem: str) -> None:
        # Unpickling calls the class with these arguments.
        super().__init__(path, problem)
        self.path = path

    def __str__(self) -> str:
        return ": ".join(self.args)


def _mismatch(path: str, expected: str, found: object) -> DecodeError:
    return DecodeError(path, f"expected {expected}, found {found!r:.80}")
"#;

const FUNCTIONS: &str = r#"class RejectedError(Exception):
    """A projection or table has no answer for its input, on purpose."""

    def __init__(self, reason: str, row: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.row = row


def _check_input(value: object, allowed: tuple[object, ...], name: str) -> None:
    # A number may equal True or False.
    if not isinstance(value, str | bool) or value not in allowed:
        raise _mismatch(name, "one of its values", value)
"#;

const DECISION: &str = r#"class TableDecision(NamedTuple, Generic[_T]):
    """A table's answer, with the row that gave it."""

    value: _T
    row: str
    because: str | None
"#;

const FIELDS: &str = r#"def _object(value: object, path: str) -> dict[str, object]:
    if not isinstance(value, dict) or any(not isinstance(key, str) for key in value):
        raise _mismatch(path, "an object", value)
    return value


def _fields(
    value: object, path: str, required: list[str], optional: list[str]
) -> dict[str, object]:
    fields = _object(value, path)
    for key in fields:
        if key not in required and key not in optional:
            raise DecodeError(f"{path}.{key}", "no such field")
    for key in required:
        if key not in fields:
            raise DecodeError(f"{path}.{key}", "the field is missing")
    return fields
"#;

const MEMBER: &str = r#"def _member(vocabulary: type[StrEnum], value: object) -> StrEnum | None:
    """The member that a value or an alias stands for."""
    try:
        return vocabulary(value) if isinstance(value, str) else None
    except ValueError:
        return None
"#;

const TOLERANT_FIELDS: &str = r#"def _tolerant_fields(value: object, path: str, required: list[str]) -> dict[str, object]:
    fields = _object(value, path)
    _fields({key: fields[key] for key in required if key in fields}, path, required, [])
    return fields


def _with_unknown(record: _T, fields: dict[str, object]) -> _T:
    """A message's fields, with the known ones as they were decoded."""
    return cast("_T", fields | cast("dict[str, object]", record))
"#;

/// The private function that decodes a shape, where that is not a parser of the registry's.
fn decoder_source(shape: &Shape) -> &'static str {
    match shape {
        Shape::String => {
            r#"def _string(value: object, path: str) -> str:
    if not isinstance(value, str):
        raise _mismatch(path, "a string", value)
    return value
"#
        }
        Shape::Int => {
            r#"def _int(value: object, path: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _mismatch(path, "an integer", value)
    if abs(value) >= 2**53 or value % 1 != 0:
        raise _mismatch(path, "an integer of at most 53 bits", value)
    return int(value)
"#
        }
        Shape::Float => {
            r#"def _float(value: object, path: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _mismatch(path, "a number", value)
    if not abs(value) <= 1.7976931348623157e308:
        raise _mismatch(path, "a finite number", value)
    return float(value)
"#
        }
        Shape::Bool => {
            r#"def _bool(value: object, path: str) -> bool:
    if not isinstance(value, bool):
        raise _mismatch(path, "true or false", value)
    return value
"#
        }
        Shape::Json => "def _json(value: object, _path: str) -> object:\n    return value\n",
        Shape::List(_) => {
            r#"def _list(item: Callable[[object, str], _T]) -> Callable[[object, str], list[_T]]:
    def decode(value: object, path: str) -> list[_T]:
        if not isinstance(value, list):
            raise _mismatch(path, "a list", value)
        return [item(each, f"{path}[{index}]") for index, each in enumerate(value)]

    return decode
"#
        }
        Shape::Map(_) => {
            r#"def _map(item: Callable[[object, str], _T]) -> Callable[[object, str], dict[str, _T]]:
    def decode(value: object, path: str) -> dict[str, _T]:
        entries = _object(value, path).items()
        return {key: item(each, f"{path}.{key}") for key, each in entries}

    return decode
"#
        }
        Shape::Nullable(_) => {
            r#"def _nullable(item: Callable[[object, str], _T]) -> Callable[[object, str], _T | None]:
    return lambda value, path: None if value is None else item(value, path)
"#
        }
        Shape::Vocabulary(_) | Shape::Record(_) => "",
    }
}

/// Those that the plan needs.
pub(super) fn blocks(plan: &Plan) -> Vec<String> {
    let (options, has_records) = (plan.options, !plan.records.is_empty());
    let support = [
        (true, DECODE_ERROR),
        (plan.has_functions(), FUNCTIONS),
        (!plan.tables.is_empty(), DECISION),
        (has_records, FIELDS),
        (has_records && options.tolerant, TOLERANT_FIELDS),
        (!plan.vocabularies.is_empty() && (options.tolerant || options.django || options.sqlalchemy), MEMBER),
    ];
    let mut blocks = Vec::from_iter(support.into_iter().filter(|(is_used, _)| *is_used).map(|(_, source)| source));
    for source in plan.records.iter().flat_map(|it| shapes(it)).map(decoder_source) {
        blocks.extend((!source.is_empty() && !blocks.contains(&source)).then_some(source));
    }
    blocks.into_iter().map(str::to_owned).collect()
}
