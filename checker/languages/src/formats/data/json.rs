//! JSON, with or without comments, as a tree.

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use vocable_ir::Span;

use super::{Content, Data, Invalid, MAX_LEVELS};

pub(super) fn parse(text: &str) -> Result<Vec<Data>, Invalid> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| (error.range().start, format!("invalid JSON: {}", error.kind())))?;
    parsed.value.iter().map(|root| data(root, 0)).collect()
}

fn span(of: &impl Ranged) -> Span {
    Span::from(of.start()..of.end())
}

fn data(value: &Value, level: usize) -> Result<Data, Invalid> {
    if level > MAX_LEVELS {
        return Err((value.start(), format!("it is past the limit of {MAX_LEVELS} levels")));
    }
    let entry = |it: &ObjectProp| {
        let key = Data { span: span(&it.name), content: Content::Text(it.name.as_str().into()) };
        Ok((key, data(&it.value, level + 1)?))
    };
    let content = match value {
        Value::StringLit(text) => Content::Text(text.value.as_ref().into()),
        Value::Array(list) => {
            Content::List(list.elements.iter().map(|it| data(it, level + 1)).collect::<Result<_, _>>()?)
        }
        Value::Object(object) => Content::Map(object.properties.iter().map(entry).collect::<Result<_, _>>()?),
        _ => Content::Other,
    };
    Ok(Data { span: span(value), content })
}
