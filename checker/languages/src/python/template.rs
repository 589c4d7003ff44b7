//! Fills the templates of `str.format` and `%`, where their fields are plain.

use vocable_ir::Operation;

pub(super) fn apply(operation: Operation, operands: &[&str]) -> Option<Vec<String>> {
    match (operation, operands) {
        (Operation::FillByName, [template, named @ ..]) => Some(vec![braces(template, named)?]),
        (Operation::FillInOrder, [template, values @ ..]) => Some(vec![percent(template, values)?]),
        _ => operation.apply(operands),
    }
}

fn braces(template: &str, named: &[&str]) -> Option<String> {
    let mut parts = template.split('{');
    let mut text = parts.next().filter(|head| !head.contains('}'))?.to_owned();
    for (position, part) in parts.enumerate() {
        let (field, tail) = part.split_once('}').filter(|(_, tail)| !tail.contains('}'))?;
        let name = if field.is_empty() { position.to_string() } else { field.to_owned() };
        text += named.chunks(2).find(|pair| pair[0] == name)?.get(1)?;
        text += tail;
    }
    Some(text)
}

fn percent(template: &str, values: &[&str]) -> Option<String> {
    let mut parts = template.split("%s");
    let is_plain = template.matches('%').count() == values.len() && parts.clone().count() == values.len() + 1;
    let head = parts.next().filter(|_| is_plain)?.to_owned();
    Some(parts.zip(values).fold(head, |text, (part, value)| text + value + part))
}
