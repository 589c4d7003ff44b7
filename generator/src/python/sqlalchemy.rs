//! A column type for each vocabulary, and the hook by which Alembic writes it.

use super::column::Framework;
use crate::names;

pub(super) const TYPES: Framework = Framework {
    support: SUPPORT,
    base: "_Type",
    class: names::of_sqlalchemy_type,
    // SQLAlchemy does not let a class inherit this.
    body: "    cache_ok = True\n",
};

const SUPPORT: &str = r#"class _StoredAlias(str):
    """An alias that a comparison looks for, and which so must not become its value."""

    __slots__ = ()


class _Comparator(sqlalchemy.TypeDecorator.Comparator[Any]):
    """Also finds the rows that hold another spelling of a value."""

    def operate(self, op: Any, *other: Any, **kwargs: Any) -> Any:
        column: Any = self.type
        operand = other[0] if other else None
        if not isinstance(operand, str):
            if op in (operators.in_op, operators.not_in_op) and isinstance(operand, Collection):
                other = ([*operand, *(_StoredAlias(each) for each in column._stored_aliases(operand))],)
        elif op in (operators.eq, operators.ne):
            if column._stored_aliases([operand]):
                return self.operate(operators.in_op if op is operators.eq else operators.not_in_op, [operand])
        elif op in (operators.is_distinct_from, operators.is_not_distinct_from):
            is_same = sqlalchemy.and_(self.expr.is_not(None), self.operate(operators.eq, operand))
            return is_same if op is operators.is_not_distinct_from else ~is_same
        elif op not in (operators.lt, operators.le, operators.gt, operators.ge, operators.between_op):
            # The operand of `like` or `+` is any text, and so is the result.
            return sqlalchemy.cast(self.expr, sqlalchemy.String()).operate(op, *other, **kwargs)
        return super().operate(op, *other, **kwargs)


class _Type(_Column, sqlalchemy.TypeDecorator[Any]):
    impl = sqlalchemy.String
    comparator_factory = _Comparator

    def __init__(self, length: int | None = None, *, native: bool = False) -> None:
        """With `native`, a column in PostgreSQL has the enum type that Vocable's SQL makes."""
        self.length = length or self._length
        self.native = native
        super().__init__(self.length)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.length}, native={self.native})"

    def load_dialect_impl(self, dialect: sqlalchemy.Dialect) -> Any:
        if self.native and dialect.name == "postgresql":
            return postgresql.ENUM(name=self._name, create_type=False)
        return sqlalchemy.String(self.length)

    def process_bind_param(self, value: object, dialect: sqlalchemy.Dialect) -> str | None:
        if value is None:
            return None
        return str(value) if isinstance(value, _StoredAlias) else self._write(value)

    def result_processor(self, dialect: sqlalchemy.Dialect, coltype: object) -> Any:
        # With `process_result_value`, the native type would first refuse each label that it was not given.
        return lambda text: None if text is None else self._read(text)

    @property
    def python_type(self) -> Any:
        return self._vocabulary if self._unknown is None else str


def render_item(kind: str, item: object, context: Any) -> str | Literal[False]:
    """For Alembic's `context.configure`: writes these types as SQLAlchemy's own, so a migration needs no bindings."""
    if kind != "type" or not isinstance(item, _Type):
        return False
    text = f"{context.opts['sqlalchemy_module_prefix'] or ''}String(length={item.length})"
    if not item.native:
        return text
    context.imports.add("from sqlalchemy.dialects import postgresql")
    return f"{text}.with_variant(postgresql.ENUM(name={item._name!r}, create_type=False), 'postgresql')"
"#;
