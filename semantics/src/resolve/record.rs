//! Resolves the types of records' fields.

use super::{Known, Named, text};
use crate::decode::{Form, Located, Text, entries};
use crate::problem::Problems;
use crate::record::{Field, Record, Shape};
use crate::written;

pub(super) fn resolve(written: &Named<written::Record>, known: &Known, problems: &mut Problems) -> Vec<Record> {
    let mut resolver = Resolver { records: written, known, problems };
    let records: Vec<Record> = written.values().map(|(name, record)| resolver.record(name, record)).collect();
    // A record can be written down if all that it must hold can be.
    let (mut is_finite, mut before) = (vec![false; records.len()], None);
    while before.replace(is_finite.clone()).as_ref() != Some(&is_finite) {
        for (position, record) in records.iter().enumerate() {
            let is_met =
                |field: &Field| field.optional || !matches!(field.shape, Shape::Record(inner) if !is_finite[inner]);
            is_finite[position] = record.fields.iter().all(is_met);
        }
    }
    for (record, _) in records.iter().zip(is_finite).filter(|(_, is_finite)| !is_finite) {
        let message = format!("`{}` must hold records without end", record.name);
        problems.advise(&record.at, message, "make a field of the cycle optional, nullable or a list");
    }
    records
}

struct Resolver<'a> {
    records: &'a Named<'a, written::Record>,
    known: &'a Known<'a>,
    problems: &'a mut Problems,
}

impl Resolver<'_> {
    fn record(&mut self, name: &Text, record: &written::Record) -> Record {
        if let Some((first, _)) = self.known.written.get(name.value.as_str()) {
            self.problems.duplicate(&name.at, &format!("the type `{}`", name.value), &first.at);
        }
        let fields = entries(&record.fields).iter().filter_map(|(name, written)| {
            let long = if let Form::Long(long) = &written.value { Some(long) } else { None };
            Some(Field {
                name: name.value.clone(),
                at: name.at.clone(),
                doc: long.and_then(|it| text(&it.doc)),
                shape: self.shape(written)?,
                optional: long.and_then(|it| it.optional).unwrap_or(false),
                identifier: long.and_then(|it| text(&it.name)),
            })
        });
        Record { name: name.value.clone(), at: name.at.clone(), doc: text(&record.doc), fields: fields.collect() }
    }

    fn shape(&mut self, written: &Located<Form<Text, written::Field>>) -> Option<Shape> {
        let long = match &written.value {
            Form::Short(name) => return self.named(name),
            Form::Long(long) => long,
        };
        let shape = match (&long.kind, &long.list, &long.map) {
            (Some(inner), None, None) => self.inner(inner)?,
            (None, Some(inner), None) => Shape::List(Box::new(self.inner(inner)?)),
            (None, None, Some(inner)) => Shape::Map(Box::new(self.inner(inner)?)),
            _ => {
                self.problems.add(&written.at, "this needs exactly one of `type`, `list` and `map`");
                return None;
            }
        };
        let is_nullable = long.nullable == Some(true) && !matches!(shape, Shape::Json | Shape::Nullable(_));
        Some(if is_nullable { Shape::Nullable(Box::new(shape)) } else { shape })
    }

    fn inner(&mut self, written: &Located<Form<Text, written::Field>>) -> Option<Shape> {
        if matches!(&written.value, Form::Long(it) if it.optional.is_some() || it.doc.is_some() || it.name.is_some()) {
            self.problems.advise(
                &written.at,
                "only a field can have `optional`, `doc` or `name`",
                "move it one level out",
            );
        }
        self.shape(written)
    }

    fn named(&mut self, name: &Text) -> Option<Shape> {
        let built_in = [
            ("string", Shape::String),
            ("int", Shape::Int),
            ("float", Shape::Float),
            ("bool", Shape::Bool),
            ("json", Shape::Json),
        ];
        let vocabularies = self.known.vocabularies.iter().map(|it| (it.name.as_str(), Shape::Vocabulary(it.id)));
        let records = self.records.keys().enumerate().map(|(position, name)| (*name, Shape::Record(position)));
        let (names, mut shapes): (Vec<&str>, Vec<Shape>) =
            built_in.into_iter().chain(vocabularies).chain(records).unzip();
        let position = self.problems.position(name, "type", &names)?;
        if position < 5 && names[5..].contains(&names[position]) {
            self.problems.advise(
                &name.at,
                format!("`{}` is both a built-in type and one of yours", name.value),
                "rename yours",
            );
        }
        Some(shapes.swap_remove(position))
    }
}
