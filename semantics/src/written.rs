//! The registry as people write it. Doc comments here are the descriptions in the JSON Schema.

use schemars::JsonSchema;

use crate::decode::{Decode, Form, List, Located, Map, Text, expected, section};
use crate::problem::Problems;
use crate::rule::Level;
use crate::target::{Dialect, Language};
use crate::yaml::{Content, Node};

section! {
    /// Closed sets of strings, and where code defines, writes and reads them.
    #[schemars(title = "Vocable registry")]
    File {
        /// The registry format, which is 1. An included file may leave it out.
        version: usize,
        /// More registry files, relative to this one.
        include: List<Text>,
        /// Built-in registries, whose values count as external. There is one: `agent`.
        built_ins as "use": List<Text>,
        /// Which source files are checked.
        scan: Scan,
        /// Also check each closed set in the code that is not listed here, as far as the code shows where it is carried.
        infer: bool,
        /// The closed sets, by name.
        vocabularies: Map<Vocabulary>,
        /// Total mappings from one vocabulary to another, by name.
        projections: Map<Projection>,
        /// Decision tables, by name. The first row that matches decides.
        tables: Map<Table>,
        /// JSON messages that cross a language boundary, by name.
        records: Map<Record>,
        /// The files that `vocable generate` writes.
        generate: List<Located<Target>>,
        /// The least that a check must find, so that scanning less cannot turn it green.
        floors: Floors,
        /// The level of each rule that is not an error.
        rules: Map<Level>,
        /// Fields that code may no longer read or write.
        retired_fields: List<Text>,
        /// What the functions and classes of libraries outside the scan do.
        models: List<Located<Model>>,
    }
}

section! {
    Library {
        /// The packages that its names are imported from.
        library: List<Text>,
        models: List<Located<Model>>,
    }
}

section! {
    Model {
        /// A library's function, class or value, as `package::name`, or several that are alike.
        name: List<Text>,
        /// The library's class that it is a member of, as `package::Class`.
        of: Text,
        /// `returns`, `input`, `inspects`, `calls`, `decodes`, `wraps` or `validates`.
        means: Text,
        /// The position of the argument that it returns, calls or decodes, counted from 0.
        argument: usize,
        /// The vocabulary that it decodes.
        vocabulary: Text,
        /// Its type, such as `(any) -> list<models.py::Order>`.
        term as "type": Text,
        /// What else an instance of this class is, such as `list<T>`.
        extends: Text,
    }
}

section! {
    Scan {
        /// Globs of the files to scan. The default is everything that git does not ignore.
        include: List<Text>,
        /// Globs of the files to leave out.
        exclude: List<Text>,
        /// Globs of test code. The default is each language's usual test paths.
        tests: List<Text>,
        /// Functions that are also called from outside the scan, as `path::name` with `*`.
        entrypoints: List<Text>,
    }
}

section! {
    Vocabulary {
        /// What the values say.
        doc: Text,
        /// The values: a list, or a map from each value to its description or details.
        values: Form<List<Text>, Map<Option<Form<Text, Value>>>>,
        /// Disjoint vocabularies whose values together make this one.
        union: List<Text>,
        /// Another vocabulary without some of its values.
        subset: Subset,
        /// Values that are gone on purpose and may never be reused.
        retired: List<Text>,
        /// Whether values are stored, so that removing one breaks old data.
        persisted: bool,
        /// Who writes all these values outside the scan.
        external: Text,
        /// Hand-written definitions of this set, as `path::Dotted.name`.
        owners: List<Text>,
        /// Where values of this vocabulary are carried.
        slots: List<Located<Slot>>,
        /// If given, only these symbols may choose a value. `*` is a wildcard.
        producers: List<Text>,
        /// Functions and tables that must name every value.
        interpreters: List<Located<Form<Text, Interpreter>>>,
        /// Whether code may spell a value as a string, or must use an owner's members.
        literals: Literals,
    }
}

section! {
    Value {
        /// What the value says.
        doc: Text,
        /// What people are shown for the value, such as `Paid in full`.
        label: Text,
        /// Other spellings, which decoders accept and producers may not write.
        aliases: List<Text>,
        /// Why the value is still read though never written.
        legacy: Text,
        /// Who writes the value outside the scan.
        external: Text,
        /// The value's identifier in generated bindings.
        name: Text,
    }
}

section! {
    Subset {
        /// The vocabulary to start from.
        of: Text,
        /// The values to leave out.
        without: List<Text>,
    }
}

section! {
    Slot {
        /// A key, attribute, JSX prop or keyword argument, or several spellings of one.
        field: List<Text>,
        /// A function whose result is a value.
        returns: Text,
        /// A parameter of the function that `of` names.
        argument: Text,
        /// The class or type that has the `field`, or the function that has the `argument`.
        of: Text,
        /// Globs of the files in which the `field` is this slot.
        within as "in": List<Text>,
        /// Sibling fields, and the values they must have for the `field` to be this slot.
        when: Map<List<Text>>,
        /// Keys and positions that lead from what the function `returns` to the value.
        path: List<Text>,
    }
}

section! {
    Interpreter {
        /// The function or table, as `path::Dotted.name`.
        site: Text,
        /// Values that it need not name.
        ignores: List<Text>,
    }
}

section! {
    Projection {
        /// What the mapping decides.
        doc: Text,
        /// The vocabulary of the input.
        from: Text,
        /// The vocabulary of the output.
        to: Text,
        /// The output for each input.
        map: Map<Text>,
        /// Inputs that have no output.
        rejects: List<Text>,
        /// Hand-written copies of this mapping, as `path::Dotted.name`.
        owners: List<Text>,
    }
}

section! {
    Table {
        /// What the table decides.
        doc: Text,
        /// The vocabulary of each input, or `bool`.
        inputs: Map<Text>,
        /// The vocabulary of the answer.
        output: Text,
        /// In order. Together they must match every input.
        rows: List<Located<Row>>,
    }
}

section! {
    Row {
        /// The name that a decision reports.
        id: Text,
        /// The values that some inputs must have. Any other input may have any value.
        when: Map<List<Text>>,
        /// The answer: a value, or a projection of one input.
        then: Form<Text, Project>,
        /// Why these inputs have no answer.
        reject: Text,
        /// Why this is the answer.
        because: Text,
    }
}

section! {
    Project {
        /// The projection to apply.
        project: Text,
        /// The input to apply it to.
        input: Text,
    }
}

section! {
    Record {
        /// What the message says.
        doc: Text,
        /// The type of each field.
        fields: Map<Located<Form<Text, Field>>>,
    }
}

section! {
    Field {
        /// What the field says.
        doc: Text,
        /// A vocabulary, a record, `string`, `int`, `float`, `bool` or `json`.
        kind as "type": Box<Located<Form<Text, Field>>>,
        /// The type of a list's elements.
        list: Box<Located<Form<Text, Field>>>,
        /// The type of an object's values.
        map: Box<Located<Form<Text, Field>>>,
        /// Whether the key may be left out.
        optional: bool,
        /// Whether the value may be `null`.
        nullable: bool,
        /// The field's identifier in Rust.
        name: Text,
    }
}

section! {
    Target {
        /// What to generate.
        language: Language,
        /// The file to write, relative to the root.
        path: Text,
        /// The vocabularies, projections, tables and records to generate, with all that they need.
        only: List<Text>,
        /// Whether Rust types derive `schemars::JsonSchema`.
        schemars: bool,
        /// Whether Rust, Python or TypeScript also gets readers that keep unknown values and fields.
        tolerant: bool,
        /// Whether Python's vocabularies are Django's choices, each with a model field.
        django: bool,
        /// Whether Python's vocabularies each have a column type for SQLAlchemy.
        sqlalchemy: bool,
        /// Whether Python's records can be validated by pydantic.
        pydantic: bool,
        /// Whether TypeScript's vocabularies and records each have a zod schema.
        zod: bool,
        /// The database that SQL is for. The default is `postgres`.
        dialect: Dialect,
        /// The vocabulary that SQL holds each column to, by `table.column`.
        columns: Map<Text>,
    }
}

section! {
    Floors {
        /// The least number of files scanned, by language.
        files: Map<usize>,
        /// The least number of producer sites, by vocabulary.
        producers: Map<usize>,
    }
}

#[derive(Clone, Copy, PartialEq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub(crate) enum Literals {
    Allow,
    Forbid,
}

impl Decode for Literals {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        choice(&[("allow", Self::Allow), ("forbid", Self::Forbid)], node, problems)
    }
}

impl Decode for Language {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let languages = [
            ("rust", Self::Rust),
            ("python", Self::Python),
            ("typescript", Self::TypeScript),
            ("json-schema", Self::JsonSchema),
            ("markdown", Self::Markdown),
            ("sql", Self::Sql),
        ];
        choice(&languages, node, problems)
    }
}

impl Decode for Dialect {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        choice(&[("postgres", Self::Postgres), ("sqlite", Self::Sqlite)], node, problems)
    }
}

impl Decode for Level {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let levels = [("error", Self::Error), ("warning", Self::Warning), ("off", Self::Off)];
        choice(&levels, node, problems)
    }
}

fn choice<T: Copy>(choices: &[(&str, T)], node: &Node, problems: &mut Problems) -> Option<T> {
    let word = String::decode(node, problems)?;
    let found = choices.iter().find(|(name, _)| *name == word);
    if found.is_none() {
        problems.unknown(
            &node.at,
            format!("unknown setting `{word}`"),
            &word,
            &mut choices.iter().map(|(name, _)| *name),
        );
    }
    found.map(|(_, value)| *value)
}
