//! Finds the definitions of closed sets in code.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::survey::{Seen, Sighting, texts};
use super::{Name, Place, Set, Written};
use crate::analysis::Analysis;
use crate::parallel;
use crate::program::{At, Extent, Space};
use crate::sources::UnitId;
use crate::trace::{Tracer, Values};
use vocable_ir::*;

/// A longer string, or one with more words, is prose.
const MAX_VALUE_BYTES: usize = 80;
const MAX_VALUE_WORDS: usize = 3;
/// How many object types deep a field is looked for.
const MAX_NESTING: usize = 3;
const SIZES: [&str; 9] = ["xs", "sm", "md", "base", "lg", "xl", "2xl", "small", "large"];

struct Search<'p> {
    tracer: Tracer<'p>,
    sets: Vec<Set>,
    sightings: Vec<Sighting>,
}

/// The sets that `units` define, in order.
pub(super) fn find(analysis: &Analysis, units: &[UnitId]) -> (Vec<Set>, Vec<Sighting>) {
    let (program, sources) = (&analysis.program, &analysis.program.sources);
    let shares = parallel::map(&sources.by_file(units), |pieces| {
        let mut search = Search { tracer: analysis.tracer().trusting(), sets: Vec::new(), sightings: Vec::new() };
        for unit in pieces.iter().copied().filter(|it| !sources.unit(*it).is_function()) {
            let module = program.module(unit);
            let outermost = module.definitions.iter().filter(|it| module.node(it.value).function == FunctionId::TOP);
            outermost.for_each(|definition| search.definition(unit, definition));
        }
        search.sets.order_by_key(|set| if let Place::Code(it) = set.place { it.span } else { Span::default() });
        (search.sets, search.sightings)
    });
    let (sets, sightings): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
    (sets.into_iter().flatten().collect(), sightings.into_iter().flatten().collect())
}

impl Search<'_> {
    fn definition(&mut self, unit: UnitId, definition: &Definition) {
        let (program, at) = (self.tracer.program, At { unit, node: definition.value });
        let (symbol, place) = (definition.name.as_str(), Extent { unit, span: definition.name_span });
        let own = symbol.rsplit('.').next().unwrap_or_default();
        let mut inner = at;
        while let Some(next) = match program.kind(inner) {
            Kind::Typed { value, .. } | Kind::Assign { value, .. } => Some(*value),
            Kind::Block(items) => items.last().copied(),
            // A decorator, or a call such as `frozenset`.
            Kind::Call(call) if call.model.is_some_and(|(trigger, _)| trigger != Trigger::Method) => {
                call.arguments.first().map(|it| it.value)
            }
            _ => None,
        } {
            inner.node = next;
        }
        let conventions = program.language(unit).conventions();
        let is_constant = conventions.names_constant(own) || !symbol.contains('.') && !own.starts_with("__");
        let form = match program.kind(inner) {
            Kind::Class(class) => match class.form {
                Form::Enum(form) => form.is_spelt.then_some(Written::Type),
                _ => {
                    let is_member = |it: &Field| conventions.names_member(&it.name);
                    let lists = class.bases.is_empty()
                        && class.fields.iter().filter(|it| !it.name.starts_with('_')).all(is_member);
                    self.fields(symbol, place, vec![inner], MAX_NESTING);
                    (lists && class.form == Form::Plain).then_some(Written::Type)
                }
            },
            Kind::Type(_) | Kind::Object(_)
                if let [written] = program.definitions(at, Space::Types)[..]
                    && matches!(program.kind(written), Kind::Type(_) | Kind::Class(_)) =>
            {
                if program.extent(at).contains(program.extent(written)) {
                    self.fields(symbol, place, program.meanings(written), MAX_NESTING);
                }
                program.class(written).is_none().then_some(Written::Type)
            }
            Kind::Object(object) if object.defines => Some(Written::Type),
            Kind::Object(_) | Kind::Overloaded(_) | Kind::Variable(_) | Kind::Call(_) if is_constant => (inner != at
                || matches!(program.kind(at), Kind::Object(_) | Kind::Overloaded(_)))
            .then_some(Written::Constant),
            _ => None,
        };
        let Some(mut form) = form else { return };
        let mut readings = self.tracer.readings(at);
        if let (Kind::Object(object), [values, keys]) = (program.kind(inner), &readings[..])
            && object.shape != Shape::Sequence
        {
            // A mapping defines members if each value spells its key, or if its keys are spelt as constants.
            let (keys, values) = (texts(keys), texts(values));
            let spelt: FxHashSet<String> = values.iter().map(|it| folded(&it.0)).collect();
            let spells = |(key, _): &(Word, At)| spelt.contains(&folded(key));
            let is_member = |key: &str| key.starts_with(char::is_uppercase) && !key.contains(['-', ' ']);
            let are_members = keys.iter().all(|(key, _)| is_member(key)) && values.len() == keys.len();
            // These only label another set's values: `{ [Role.SIGNER]: "Signer" }`, `{ daily: "Daily" }`.
            let is_borrowed = |origin: At| !program.extent(at).contains(program.extent(origin));
            let is_mixed =
                |text: &&str| text.contains(char::is_uppercase) && text.bytes().any(|it| it.is_ascii_lowercase());
            let capitalised: FxHashSet<String> =
                values.iter().map(|it| it.0.as_str()).filter(is_mixed).map(str::to_lowercase).collect();
            let is_capitalised = |key: &str| capitalised.contains(key);
            // In `{ ...Status, ALL: "ALL" }`, each key that is borrowed comes with its own value.
            let spread: FxHashSet<&str> =
                values.iter().filter(|it| is_borrowed(it.1)).map(|it| it.0.as_str()).collect();
            let is_keyed_by = |key: &str, origin: At| is_borrowed(origin) && !spread.contains(key);
            let are_labels = keys.iter().any(|(key, origin)| is_keyed_by(key, *origin) || is_capitalised(key));
            if are_labels || !(are_members || keys.iter().filter(|it| spells(it)).count() * 4 > keys.len() * 3) {
                form = Written::Keys;
                readings.remove(0);
            }
        }
        let is_menu = form == Written::Constant
            && readings.len() > 1
            && matches!(program.kind(inner), Kind::Object(it) if it.shape == Shape::Sequence);

        if let Some(values) = readings.first() {
            let declared = self.tracer.declared_keys(inner).filter(|_| form == Written::Keys);
            let declared = declared.map(|(keys, is_partial)| (texts(&self.tracer.wire(&keys)), is_partial));
            let added = self.add(symbol.to_owned(), place, form, values, &[program.extent(at)]);
            if let Some(set) = added {
                set.is_partial = is_menu;
                set.fits_its_type = declared.is_some_and(|(keys, is_partial)| {
                    is_partial || !keys.is_empty() && keys.iter().all(|it| set.values.contains_key(&it.0))
                });
                set.definition = (form == Written::Type).then_some(inner);
            }
        }
    }

    /// The fields of one object type, or those that all arms of a union have.
    fn fields(&mut self, holder: &str, at: Extent, arms: Vec<At>, nesting: usize) {
        let program = self.tracer.program;
        let Some((first, class)) = arms.first().and_then(|first| Some((*first, program.class(*first)?))) else {
            return;
        };
        let mut seen = IndexSet::new();
        for field in class.fields.iter().filter(|it| it.annotation.is_some() && seen.insert(it.name)) {
            let each: Vec<Vec<At>> = arms.iter().map(|arm| program.annotations(*arm, field.name)).collect();
            if each.iter().any(Vec::is_empty) || field.name.contains(['.', '*']) || nesting == 0 {
                continue;
            }
            let (annotations, symbol) = (each.concat(), format!("{holder}.{}", field.name));
            let values: Vec<Values> =
                annotations.iter().flat_map(|it| self.tracer.readings(*it).into_iter().take(1)).collect();
            let is_discriminant = values.iter().all(|it| it.len() == 1);
            let values: Values = values.into_iter().collect();
            let extents: Vec<Extent> = annotations.iter().map(|it| program.extent(*it)).collect();
            let place = if arms.len() == 1 { program.extent(first.to(field.key)) } else { at };
            let is_inline =
                texts(&values).iter().any(|(_, origin)| extents.iter().any(|it| it.contains(program.extent(*origin))));
            if let [only] = annotations[..] {
                let inner = program.meanings(only);
                if inner.iter().all(|it| extents[0].contains(program.extent(*it))) {
                    self.fields(&symbol, place, inner, nesting - 1);
                }
                let (field, texts) = (field.name, texts(&values));
                let listing = texts.first().map(|it| it.1).filter(|_| !values.is_open());
                self.sightings.extend((!texts.is_empty()).then_some(Sighting {
                    field,
                    at: only,
                    class: Some(first),
                    texts,
                    how: Seen::Declared,
                    listing,
                }));
            }
            // A name for one string is no set of its own.
            if (is_inline || values.len() == 1) && (arms.len() == 1 || is_discriminant) {
                let added = self.add(symbol, place, Written::Field, &values, &extents);
                // The tags of a union go by its name, as the variants of a Rust enum do.
                added.filter(|_| arms.len() > 1).into_iter().for_each(|set| set.names.push(Name::of(holder)));
            }
        }
    }

    fn add(
        &mut self,
        symbol: String,
        place: Extent,
        form: Written,
        values: &Values,
        extents: &[Extent],
    ) -> Option<&mut Set> {
        let program = self.tracer.program;
        let listed: IndexMap<Word, At> = texts(values).into_iter().collect();
        let is_prose = |text: &Word| text.len() > MAX_VALUE_BYTES || text.split_whitespace().count() > MAX_VALUE_WORDS;
        let is_known = self.sets.iter().any(|it| it.symbol == symbol);
        // Codes such as "M" and "F" are values, and a table of other characters is data.
        let is_alphabet = listed.keys().all(|it| it.chars().count() == 1) && listed.keys().any(|it| !it.is_ascii());
        // `string & {}` takes any string too.
        let is_string = |at: At| {
            let words: Vec<&str> = words_in(program.text(at)).map(|it| it.1).collect();
            matches!(words[..], [only] if program.language(at.unit).conventions().open_types.contains(&only))
        };
        let is_unread = values
            .iter()
            .any(|it| self.tracer.stop(it).is_some_and(|(_, at)| !is_string(at) || form == Written::Constant));
        let least = if form == Written::Field && !values.is_open() { 1 } else { 2 };
        if is_unread || listed.len() < least || listed.keys().any(is_prose) || is_alphabet || is_known {
            return None;
        }
        let spells = listed.values().all(|origin| extents.iter().any(|it| it.contains(program.extent(*origin))));
        let is_scale = listed.keys().filter(|it| SIZES.contains(&it.as_str())).count() * 2 > listed.len();
        let listed = listed.into_iter().map(|(text, origin)| (text, Some(origin))).collect();
        let mut set = Set::in_code(program, symbol, place, form, listed);
        (set.spells, set.is_open) = (spells, values.is_open());
        set.is_styling = is_scale || set.names[0].is_of_looks();
        let before = |extent: Extent| &program.sources.file(extent.unit).text[..extent.span.range().start];
        let is_other = |origin: At| before(program.extent(origin)).trim_end().ends_with("serde(other)]");
        set.catch_all = set.catch_all.or(set.values.iter().find(|it| it.1.is_some_and(is_other)).map(|it| *it.0));
        set.is_private = before(place).rsplit('\n').next() == Some("type ") && program.is_compiled(place.unit);
        self.sets.push(set);
        self.sets.last_mut()
    }
}
