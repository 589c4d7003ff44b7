//! A model field for each vocabulary.

use super::column::Framework;
use crate::names;

pub(super) const FIELDS: Framework =
    Framework { support: SUPPORT, base: "_Field", class: names::of_django_field, body: "" };

const SUPPORT: &str = r#"class _Field(_Column, models.CharField):  # type: ignore[type-arg, unused-ignore]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("choices", self._vocabulary.choices)
        kwargs.setdefault("max_length", self._length)
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        # A migration must still run when the registry has changed, so it gets a plain field.
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.CharField", args, kwargs

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        if not value:
            return value
        # The result of `Upper("status")` has this field too, and is no value.
        is_column = isinstance(expression, models.expressions.Col)
        return self._read(value) if is_column else self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return _member(self._vocabulary, value) or super().to_python(value)

    def validate(self, value: Any, model_instance: Any) -> None:
        if self._unknown is None or not isinstance(value, self._unknown):
            super().validate(value, model_instance)

    def get_prep_value(self, value: Any) -> Any:
        # A lookup must be able to ask for an alias, which `to_python` would replace.
        return None if value is None else str(value)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if value is None or value == "" or hasattr(value, "as_sql"):
            return super().get_db_prep_save(value, connection)
        return self._write(value)


@_Field.register_lookup
class _In(lookups.In):  # type: ignore[type-arg, unused-ignore]
    """Also finds the rows that hold another spelling of a value."""

    def get_prep_lookup(self) -> Any:
        if not hasattr(self.rhs, "resolve_expression"):
            field, values = self.lhs.output_field, list(self.rhs)
            values = [_member(field._vocabulary, each) or each for each in values]
            self.rhs = values + field._stored_aliases(values)
        return super().get_prep_lookup()


@_Field.register_lookup
class _Exact(lookups.Exact):  # type: ignore[type-arg, unused-ignore]
    """Likewise, for one value."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if self.lhs.output_field._stored_aliases([self.rhs]):
            return _In(self.lhs, [self.rhs]).as_sql(compiler, connection)
        return super().as_sql(compiler, connection)
"#;
