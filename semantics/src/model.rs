//! What a library's names mean. The checker's own tables and a registry's `models` have the same rows.

use crate::decode::{Decode, Located, Text, items};
use crate::problem::{Invalid, Location, Problems};
use crate::term::Term;
use crate::{written, yaml};

/// Those that a registry may use. The built-in tables have more, which may change in any release.
const MEANINGS: [&str; 7] = ["returns", "input", "inspects", "calls", "decodes", "wraps", "validates"];

/// What one name means.
#[derive(Clone, Debug)]
pub struct Model {
    /// The name counts if it is imported from any of these, or from a module inside one. A global has none.
    pub packages: Vec<String>,
    /// The class that it is a member of. The empty name stands for any value.
    pub of: Option<String>,
    pub name: String,
    /// Those of a generic class: `T` for `Query<T>`.
    pub variables: Vec<String>,
    pub means: Option<String>,
    /// The position of the argument that `means` is about.
    pub argument: usize,
    /// What it decodes.
    pub vocabulary: Option<String>,
    /// The type of the name's value.
    pub term: Option<Term>,
    /// What else an instance of this class is.
    pub extends: Option<Term>,
    pub at: Location,
}

impl Model {
    /// The rows of a built-in table.
    pub fn table(name: &str, text: &str) -> Result<Vec<Self>, Invalid> {
        let mut problems = Problems::default();
        let root = yaml::parse(&Location::start_of_built_in(name).file, text, &mut problems);
        let table = root.and_then(|root| written::Library::decode(&root, &mut problems)).unwrap_or_default();
        let packages: Vec<String> = items(&table.library).iter().map(|it| it.value.clone()).collect();
        let rows = items(&table.models).iter().flat_map(|row| resolve(row, &packages, &mut problems)).collect();
        problems.finish(rows)
    }
}

/// One row of a registry, which may have several names.
pub(crate) fn listed(row: &Located<written::Model>, vocabularies: &[&str], problems: &mut Problems) -> Vec<Model> {
    let (Located { value: written, at }, models) = (row, resolve(row, &[], problems));
    if let Some(means) = &written.means {
        problems.position(means, "meaning", &MEANINGS);
    }
    match (&written.vocabulary, written.means.as_ref().is_some_and(|it| it.value == "decodes")) {
        (Some(name), true) => drop(problems.position(name, "vocabulary", vocabularies)),
        (None, false) => {}
        _ => problems.add(at, "`means: decodes` and `vocabulary` go together"),
    }
    if models.is_empty() || written.means.is_none() && written.term.is_none() && written.extends.is_none() {
        problems.add(at, "a model needs a `name`, and one of `means`, `type` and `extends`");
    }
    if models.iter().any(|it| it.packages.is_empty()) {
        problems.advise(at, "this model names no package", "write `package::name`, such as `tenacity::retry`");
    }
    models
}

fn resolve(row: &Located<written::Model>, library: &[String], problems: &mut Problems) -> Vec<Model> {
    let written = &row.value;
    let mut term = |text: &Option<Text>| {
        let Text { value, at } = text.as_ref()?;
        Term::parse(value).map_err(|cause| problems.add(at, format!("this is not a type: {cause}"))).ok()
    };
    let (term, extends) = (term(&written.term), term(&written.extends));
    let qualified = |text: &str| match text.split_once("::") {
        Some((package, name)) => (vec![package.to_owned()], name.to_owned()),
        None => (library.to_vec(), text.to_owned()),
    };
    let model = |Text { value, at }: &Text| {
        let (name, variables) = value.trim_end_matches('>').split_once('<').unwrap_or((value, ""));
        let (packages, of, name) = match (&written.of, name.strip_prefix('.')) {
            (Some(class), _) => {
                let (packages, class) = qualified(&class.value);
                (packages, Some(class), name.to_owned())
            }
            (None, Some(method)) => (library.to_vec(), Some(String::new()), method.to_owned()),
            (None, None) => {
                let (packages, name) = qualified(name);
                (packages, None, name)
            }
        };
        Model {
            packages,
            of,
            name,
            variables: variables.split([',', ' ']).filter(|it| !it.is_empty()).map(str::to_owned).collect(),
            means: written.means.as_ref().map(|it| it.value.clone()),
            argument: written.argument.unwrap_or_default(),
            vocabulary: written.vocabulary.as_ref().map(|it| it.value.clone()),
            term: term.clone(),
            extends: extends.clone(),
            at: at.clone(),
        }
    };
    items(&written.name).iter().map(model).collect()
}
