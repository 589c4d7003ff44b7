//! What a row of a library's table can say of a name, and the word that says it.

use crate::{Access, Callback, Meaning, Mutability, Operation, Part, Role, Shape, Test};

#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    Call(Meaning),
    /// It gives the opposite of the test that is its meaning.
    Negated,
    /// Its result has the type that its first argument spells.
    Casts,
    /// Its keywords test the fields of a query's rows: `filter(status__in=…)`.
    Lookup,
    /// It stands for the field of a query's row that it names: `F("status")`.
    NamesField,
    /// It writes a query's rows, and a key of its mapping may be a column: `update({Order.status: …})`.
    Writes,
    /// As a parameter's default, it stands for what the framework passes: `order=Depends(load)`.
    Dependency,
    /// A context manager that lets every exception through.
    Propagates,
    Base(Base),
    Generic(Generic),
    /// A decorator that leaves its function's arguments and result alone, and may give it a role.
    Transparent(Role),
    /// A decorator that lets calls share one result.
    Caches,
    /// A decorator that makes a class's annotated fields its constructor's parameters.
    Record,
    /// A decorator of a method whose result replaces the fields that it names. The field's value comes to the
    /// parameter at this position.
    Hook(usize),
    /// A decorator that only passes on what the program's own callers give.
    Wraps,
    /// A decorator by which a framework calls the function, with arguments that fit their annotations. On a field, it
    /// keeps out any input that does not fit.
    Validates,
    /// Likewise, but with arguments that it has not checked.
    Fills,
    /// A generated enum, in which each member's value is its own name.
    NamesMembers,
    /// In a class body, it declares a field that a framework manages.
    Column,
    /// A generated class of such a field, or of a column's type, which holds one vocabulary.
    VocabularyColumn,
    /// A managed field that refers to rows of the class that it is first given.
    Relation(Relation),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    /// It adds no attribute worth tracing.
    Plain,
    /// Its instances are never strings.
    Model,
    /// Likewise, and its constructor refuses a value that a field's type does not allow.
    Validating,
    /// Likewise, and it fills each field from the environment.
    Settings,
}

/// What a generic type does with its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Generic {
    Literal,
    Union,
    /// It means its first argument, as far as fields and values go.
    Wrapper,
    /// Likewise, and any of the fields may be missing.
    Partial,
    Collection,
    Tuple,
    Table,
    /// The first type's values that the second has (`true`) or lacks.
    Filter(bool),
    Omit,
    /// What a validator allows.
    Inferred,
    /// The class itself, and not an instance.
    Class,
    Function,
    /// The result of a function that says whether its argument has the type.
    Predicate,
    /// It allows anything.
    Any,
    /// The class whose method it is in.
    Own,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    /// It refers to one row, which has many of these.
    ToOne,
    OneToOne,
    ToMany,
    /// The call does not say how many.
    Either,
}

impl Sense {
    pub fn meaning(self) -> Option<Meaning> {
        if let Sense::Call(meaning) = self { Some(meaning) } else { None }
    }

    pub fn generic(self) -> Option<Generic> {
        if let Sense::Generic(generic) = self { Some(generic) } else { None }
    }

    /// What `means: name` says. `at` is the position of the operand that it is about.
    pub fn named(name: &str, at: usize) -> Option<Self> {
        Some(match name {
            "negated" => Sense::Negated,
            "casts" => Sense::Casts,
            "lookup" => Sense::Lookup,
            "writes" => Sense::Writes,
            "names-field" => Sense::NamesField,
            "dependency" => Sense::Dependency,
            "propagates" => Sense::Propagates,
            "plain-base" => Sense::Base(Base::Plain),
            "model-base" => Sense::Base(Base::Model),
            "validating-base" => Sense::Base(Base::Validating),
            "settings-base" => Sense::Base(Base::Settings),
            "transparent" => Sense::Transparent(Role::Plain),
            "static" => Sense::Transparent(Role::Static),
            "of-class" => Sense::Transparent(Role::OfClass),
            "getter" => Sense::Transparent(Role::Getter),
            "setter" => Sense::Transparent(Role::Setter),
            "caches" => Sense::Caches,
            "record" => Sense::Record,
            "hook" => Sense::Hook(at),
            "wraps" => Sense::Wraps,
            "validates" => Sense::Validates,
            "fills" => Sense::Fills,
            "names-members" => Sense::NamesMembers,
            "column" => Sense::Column,
            "vocabulary-column" => Sense::VocabularyColumn,
            "to-one" => Sense::Relation(Relation::ToOne),
            "one-to-one" => Sense::Relation(Relation::OneToOne),
            "to-many" => Sense::Relation(Relation::ToMany),
            "relation" => Sense::Relation(Relation::Either),
            _ => return generic(name).map(Sense::Generic).or_else(|| meaning(name, at).map(Sense::Call)),
        })
    }
}

fn generic(name: &str) -> Option<Generic> {
    Some(match name.strip_suffix("-type")? {
        "literal" => Generic::Literal,
        "union" => Generic::Union,
        "wrapper" => Generic::Wrapper,
        "partial" => Generic::Partial,
        "collection" => Generic::Collection,
        "tuple" => Generic::Tuple,
        "table" => Generic::Table,
        "extract" => Generic::Filter(true),
        "exclude" => Generic::Filter(false),
        "omit" => Generic::Omit,
        "inferred" => Generic::Inferred,
        "class" => Generic::Class,
        "function" => Generic::Function,
        "predicate" => Generic::Predicate,
        "any" => Generic::Any,
        "own" => Generic::Own,
        _ => return None,
    })
}

fn meaning(name: &str, at: usize) -> Option<Meaning> {
    use Meaning::*;
    Some(match name {
        "returns" => Same(at),
        "returns-or-not" => Maybe(at),
        "input" => Input,
        "inspects" => Inspect,
        "calls" => Schedule(at),
        "renders" => Render,
        "configures" => Configure,
        "discards" => Discard,
        "exits" => Exit,
        "imports" => Import,
        "this-module" => ThisModule,
        "class-of" => ClassOf,
        "field-default" => FieldDefault,
        "parses" => Validate { wraps: false },
        "parses-safely" => Validate { wraps: true },
        "cell" => Cell,
        "reactive-cell" => Reactive { is_computed: false },
        "computed-cell" => Reactive { is_computed: true },
        "choice" => Choice,

        "blank" => Blank,
        "show" => Text(Operation::Show),
        "converts" => Text(Operation::Trim { start: false, end: false }),
        "lower" => Text(Operation::Lower),
        "upper" => Text(Operation::Upper),
        "capitalize" => Text(Operation::Capitalize),
        "trim" => Text(Operation::Trim { start: true, end: true }),
        "trim-start" => Text(Operation::Trim { start: true, end: false }),
        "trim-end" => Text(Operation::Trim { start: false, end: true }),
        "replace-first" => Text(Operation::Replace { all: false }),
        "replace-all" => Text(Operation::Replace { all: true }),
        "remove-prefix" => Text(Operation::RemovePrefix),
        "remove-suffix" => Text(Operation::RemoveSuffix),
        "fill" => Text(Operation::FillByName),
        "slice" => Text(Operation::Slice),
        "split" => Split,
        "join" => Join(at),

        "get-item" => Get(Access::Item),
        "get-attribute" => Get(Access::Attribute),
        "get-property" => Get(Access::Property),
        "set-item" => Set(Access::Item),
        "set-attribute" => Set(Access::Attribute),
        "set-property" => Set(Access::Property),
        "set-path" => SetPath,
        "set-default" => SetDefault(Access::Item),
        "merge-items" => Merge(Access::Item),
        "merge-properties" => Merge(Access::Property),
        "describe" => Describe,
        "take" => Take,
        "add" => Add(at),
        "insert" => Insert(at),
        "extend" => Extend,
        "evolve" => Evolve,
        "disturb" => Disturb,
        "freeze" => Freeze,

        "list" => Collect(Mutability::Mutable),
        "frozen-list" => Collect(Mutability::Frozen),
        "distinct" => Distinct,
        "tuple" => Tuple,
        "mapping" => Mapping(Shape::Mapping),
        "table" => Mapping(Shape::Table),
        "object" => Mapping(Shape::Record),
        "defaulting" => Defaulting,
        "from-keys" => FromKeys,
        "copy" => Copy,
        "select" => Select,
        "chain" => Chain,
        "concat" => Concat,
        "intersection" => Compare(true),
        "difference" => Compare(false),
        "keys" => List(Part::Keys),
        "values" => List(Part::Values),
        "entries" => Entries,
        "enumerate" => Enumerate,
        "zip" => Zip,
        "literals" => Literals,
        "any-element" => Any,
        "element" => Element,
        "choose" => Choose,

        "holds" => Holds(Test::Within),
        "locates" => Locates,
        "has-key" => Holds(Test::HasKey),
        "is-within" => Is(Test::Within),
        "is-equal" => Is(Test::Equals),
        "is-instance" => Is(Test::IsInstance),

        "invokes" => Invoke(at),
        "partial" => Partial,
        "spawns" => Spawn(at),
        "bind" => Bind,
        "then" => Then,
        "reduce" => Reduce,
        "beside" => Beside,
        "or-else" => OrElse,
        "pipe" => Pipe { is_test: false },
        "pipe-test" => Pipe { is_test: true },
        _ => {
            let (how, result) = name.split_once('-')?;
            let result = match result {
                "map" => Callback::Results,
                "flat-map" => Callback::FlatResults,
                "filter" => Callback::SomeElements,
                "find" => Callback::OneElement,
                "visit" => Callback::NoText,
                _ => return None,
            };
            match how {
                "each" => Each(result),
                "walk" => Walk(result),
                "apply" => Apply(result),
                _ => return None,
            }
        }
    })
}
