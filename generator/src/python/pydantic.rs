//! What pydantic needs in order to refuse what a record's own parser refuses.
//!
//! A record stays a `TypedDict`, since a model could not tell a field that is absent from one that is `None`.

use vocable_semantics::Shape;

use crate::names::Reader;
use crate::plan::Plan;

/// An annotation that stands in for a built-in type, which pydantic would also make from a string.
pub(super) struct Scalar {
    pub name: &'static str,
    definition: &'static str,
}

pub(super) fn scalar(shape: &Shape) -> Option<Scalar> {
    let (name, definition) = match shape {
        Shape::String => ("_String", "_String = Annotated[str, pydantic.Strict()]\n"),
        Shape::Bool => ("_Bool", "_Bool = Annotated[bool, pydantic.Strict()]\n"),
        Shape::Float => ("_Float", "_Float = Annotated[float, pydantic.Field(strict=True, allow_inf_nan=False)]\n"),
        // A strict `int` would refuse `2.0`, which is the same number in JSON. The bounds are for the JSON Schema.
        Shape::Int => (
            "_Int",
            r#"_Int = Annotated[
    int,
    pydantic.Field(ge=1 - 2**53, le=2**53 - 1),
    pydantic.BeforeValidator(lambda value: _int(value, "$")),
]
"#,
        ),
        _ => return None,
    };
    Some(Scalar { name, definition })
}

/// The definitions of those that the plan uses.
pub(super) fn scalars(plan: &Plan) -> impl Iterator<Item = &'static str> {
    let all = [Shape::String, Shape::Bool, Shape::Float, Shape::Int].into_iter().filter_map(|it| scalar(&it));
    let is_used = |own: &Scalar| plan.has(|shape| scalar(shape).is_some_and(|it| it.name == own.name));
    all.filter(move |it| plan.options.pydantic && is_used(it)).map(|it| it.definition)
}

/// The decorator that says what becomes of a record's unknown fields.
pub(super) fn configure(reader: Reader) -> String {
    let extra = if reader == Reader::Strict { "forbid" } else { "allow" };
    format!("pydantic.with_config(pydantic.ConfigDict(extra=\"{extra}\"))")
}

/// A method of the class of unknown values. It raises for a known one, so a union with the enum has one answer.
pub(super) const UNKNOWN_SCHEMA: &str = r#"
    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, handler: Any) -> Any:
        return handler.generate_schema(
            Annotated[str, pydantic.Strict(), pydantic.AfterValidator(cls)]
        )
"#;
