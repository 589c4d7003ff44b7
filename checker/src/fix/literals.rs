//! Puts an owner's member in place of a bare string, in Python and TypeScript. A Rust enum is no string, so the code
//! around it would have to change too.

use vocable_analysis::owners::Owner;
use vocable_analysis::program::{At, Extent};
use vocable_ir::{File, Form, Kind};

use super::imports;
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::finding::{Finding, Fix};

/// A component's template has a syntax and a scope of its own.
const COMPONENTS: [&str; 4] = [".vue", ".svelte", ".astro", ".prisma"];

pub(super) fn fix(evidence: &Evidence, finding: &Finding) -> Option<Fix> {
    let (program, text) = (&evidence.program, finding.value.as_deref()?);
    let file =
        program.sources.find(&finding.spot.path).filter(|it| !COMPONENTS.iter().any(|end| it.path.ends_with(end)))?;
    let units = program.units_of(&file.path, finding.symbol.as_deref()).into_iter();
    let mut nodes = units.flat_map(|unit| {
        program.module(unit).spelling(vocable_ir::word(text)).iter().map(move |it| At { unit, node: *it })
    });
    let at = nodes.find(|it| file.position(program.node(*it).span) == (finding.spot.line, finding.spot.column))?;
    let is_whole = ['"', '\''].iter().any(|it| program.text(at) == format!("{it}{text}{it}"));
    let module = program.module(at.unit);
    if !is_whole || module.users(at.node).iter().any(|it| module.kind(*it).has_key(at.node)) {
        return None;
    }
    let vocabulary = evidence.registry.vocabulary(finding.vocabulary.as_ref()?)?;
    let owners = evidence.owners.iter().filter(|it| it.vocabulary == vocabulary.id);
    // The one that takes the fewest edits is the one that the file has already.
    owners.filter_map(|it| with_member(evidence, it, file, at)).min_by_key(|it| it.edits.len())
}

fn with_member(evidence: &Evidence, owner: &Owner, file: &File, at: At) -> Option<Fix> {
    let (program, text) = (&evidence.program, evidence.program.literal(at)?);
    let home = program.sources.find(&owner.path).filter(|it| it.language.name() == file.language.name())?;
    let origin = owner.members.iter().flatten().find(|it| it.text == text)?.origin?;
    let (holder, name) =
        evidence.member_at(origin).filter(|it| !it.1.contains(|it: char| !it.is_alphanumeric() && it != '_'))?;
    let (whole, extent): (Extent, Extent) = (program.extent(holder), program.extent(at));
    let is_defined = home.id != file.id
        || whole.span.end <= extent.span.start
        || program.node(at).function != vocable_ir::FunctionId::TOP && !whole.span.contains(extent.span);
    let is_own = owner.definitions.iter().any(|it| program.extent(it.0).span.contains(whole.span))
        && program.symbol_at(whole) == owner.name;
    // A member stands for its string everywhere only if it prints as that too.
    let ending = match program.class(holder).map(|it| it.form) {
        Some(Form::Enum(form)) if form.is_tag => return None,
        Some(Form::Enum(form))
            if !form.textual || !form.shows_value && !matches!(user(evidence, at), Some(Kind::Test { .. })) =>
        {
            ".value"
        }
        _ => "",
    };
    let member = format!("{}.{name}{ending}", owner.name);
    let (before, outermost) = (&file.text[..extent.span.range().start], owner.name.split('.').next()?);
    let is_attribute = before.ends_with('=')
        && file.language.traits().has_field_types
        && matches!(user(evidence, at), Some(Kind::Object(_)));
    let written = if is_attribute { format!("{{{member}}}") } else { member.clone() };
    let mut edits = imports::naming(evidence, file, home, outermost).filter(|_| is_defined && is_own)?;
    // Only a literal or an enum's member may be asserted constant.
    let mut range = extent.span.range();
    range.end += if file.text[range.end..].starts_with(" as const") { " as const".len() } else { 0 };
    edits.push(Edit { path: file.path.to_string(), range, text: written });
    Some(Fix::new(format!("write `{member}`"), edits))
}

fn user(evidence: &Evidence, at: At) -> Option<&Kind> {
    let module = evidence.program.module(at.unit);
    module.users(at.node).first().map(|it| module.kind(*it))
}
