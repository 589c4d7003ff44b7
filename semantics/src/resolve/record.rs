//! Resolves the types of records' fields.

use super::{Known, Named, text};
use crate::decode::{Form, Located, Text, entries};
use crate::problem::Problems;
use crate::record::{Field, Record, Shape};
use crate::written;

pub(super) fn resolve(written: &Named<written::Record>, known: &Known, problems: &mut Problems) -> Vec<Record> {
    let mut resolver = Resolver { records: written, known, problems };
    let records: Vec<Record> = written.values().map(|(name, record)| resolver.record(name, record)).collect();
    for record in endless(&records) {
        let message = format!("`{}` must hold records without end", record.name);
        problems.advise(&record.at, message, "make a field of the cycle optional, nullable or a list");
    }
    records
}

/// Those that cannot be written down. A record can be if all that it must hold can be.
fn endless(records: &[Record]) -> impl Iterator<Item = &Record> {
    let (mut unmet, mut holders) = (vec![0; records.len()], vec![Vec::new(); records.len()]);
    for (position, record) in records.iter().enumerate() {
        for field in record.fields.iter().filter(|field| !field.optional) {
            if let Shape::Record(inner) = field.shape {
                unmet[position] += 1;
                holders[inner].push(position);
            }
        }
    }
    let mut finite: Vec<usize> = (0..records.len()).filter(|it| unmet[*it] == 0).collect();
    while let Some(inner) = finite.pop() {
        for holder in &holders[inner] {
            unmet[*holder] -= 1;
            finite.extend((unmet[*holder] == 0).then_some(holder));
        }
    }
    records.iter().zip(unmet).filter(|(_, unmet)| *unmet > 0).map(|(record, _)| record)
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
        let (vocabularies, text) = (self.known.written, name.value.as_str());
        let known = built_in.each_ref().map(|(name, _)| *name).into_iter();
        let own = (vocabularies.get_index_of(text).map(|it| Shape::Vocabulary(self.known.vocabularies[it].id)))
            .or(self.records.get_index_of(text).map(Shape::Record));
        let built_in = built_in.into_iter().find(|(name, _)| *name == text).map(|(_, shape)| shape);
        let defined = vocabularies.get(text).map(|(name, _)| name).or(self.records.get(text).map(|(name, _)| name));
        if let Some(Text { at, .. }) = defined.filter(|_| built_in.is_some()) {
            self.problems.advise(at, format!("`{text}` is both a built-in type and one of yours"), "rename yours");
        }
        let known = known.chain(vocabularies.keys().chain(self.records.keys()).copied());
        built_in.or(own).or_else(|| self.problems.missing(name, "type", known))
    }
}
