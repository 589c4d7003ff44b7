//! The proof that a table is total and has no hidden row, against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use vocable_semantics::Registry;
use vocable_tests::Project;

/// For each input, the values that match.
type Row = Vec<Vec<usize>>;

/// The messages for a table whose inputs have `sizes` values.
fn problems(sizes: &[usize], rows: &[Row]) -> Vec<String> {
    let list = |values: &mut dyn Iterator<Item = usize>| values.map(|it| format!("v{it}, ")).collect::<String>();
    let mut yaml = String::from("version: 1\nvocabularies:\n  out: { values: [x] }\n");
    (0..).zip(sizes).for_each(|(at, size)| yaml += &format!("  i{at}: {{ values: [{}] }}\n", list(&mut (0..*size))));
    let inputs: String = (0..sizes.len()).map(|at| format!("i{at}: i{at}, ")).collect();
    yaml += &format!("tables:\n  t:\n    inputs: {{ {inputs} }}\n    output: out\n    rows:\n");
    for (id, row) in rows.iter().enumerate() {
        let when =
            row.iter().enumerate().map(|(at, values)| format!("i{at}: [{}], ", list(&mut values.iter().copied())));
        yaml += &format!("      - {{ id: r{id}, when: {{ {} }}, then: x }}\n", when.collect::<String>());
    }
    let project = Project::new(&[("semantics.yaml", &yaml)]);
    let invalid = Registry::load(&project.root().join("semantics.yaml")).err();
    invalid.into_iter().flat_map(|it| it.problems).map(|problem| problem.message).collect()
}

/// The numbers in words such as `r3`.
fn numbers(message: &str, prefix: char) -> Vec<usize> {
    message.split(|it: char| !it.is_alphanumeric()).filter_map(|word| word.strip_prefix(prefix)?.parse().ok()).collect()
}

fn matches(row: &Row, input: &[usize]) -> bool {
    row.iter().zip(input).all(|(values, value)| values.contains(value))
}

/// Each input is tested with the chance `tested`.
fn random_row(rng: &mut Rng, sizes: &[usize], tested: f64) -> Row {
    let mut values = |size: usize| {
        let count = if rng.f64() < tested { rng.usize(1..=size) } else { size };
        rng.choose_multiple(0..size, count)
    };
    sizes.iter().map(|size| values(*size)).collect()
}

#[test]
fn gaps_and_hidden_rows_are_those_of_brute_force() {
    let mut kinds = BTreeSet::new();
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let sizes: Vec<usize> = (0..rng.usize(1..=4)).map(|_| rng.usize(1..=4)).collect();
        let rows: Vec<Row> = (0..rng.usize(1..=9)).map(|_| random_row(&mut rng, &sizes, 0.7)).collect();
        let inputs = sizes.iter().fold(vec![vec![]], |starts: Vec<Vec<usize>>, size| {
            starts.iter().flat_map(|start| (0..*size).map(|value| [start, &[value][..]].concat())).collect()
        });
        let deciders: BTreeSet<_> =
            inputs.iter().map(|input| rows.iter().position(|row| matches(row, input))).collect();
        let (gaps, hidden): (Vec<_>, Vec<_>) =
            problems(&sizes, &rows).into_iter().partition(|it| it.starts_with("no row"));

        assert_eq!(gaps.len(), usize::from(deciders.contains(&None)), "seed {seed}");
        for input in gaps.iter().map(|gap| numbers(gap, 'v')) {
            assert!(inputs.contains(&input) && !rows.iter().any(|row| matches(row, &input)), "seed {seed}");
        }
        let hidden: Vec<Vec<usize>> = hidden.iter().map(|message| numbers(message, 'r')).collect();
        let expected: Vec<usize> = (0..rows.len()).filter(|row| !deciders.contains(&Some(*row))).collect();
        assert_eq!(hidden.iter().map(|it| it[0]).collect::<Vec<_>>(), expected, "seed {seed}");
        for (row, hiding) in hidden.iter().map(|it| (it[0], &it[1..])) {
            let is_hidden_without = |spare: Option<&usize>| {
                let is_taken = |input| hiding.iter().any(|it| Some(it) != spare && matches(&rows[*it], input));
                inputs.iter().filter(|input| matches(&rows[row], input)).all(|input| is_taken(input))
            };
            assert!(is_hidden_without(None), "seed {seed}");
            assert!(hiding.iter().all(|it| *it < row && !is_hidden_without(Some(it))), "seed {seed}");
        }
        kinds.insert((gaps.is_empty(), hidden.is_empty()));
    }
    assert_eq!(kinds.len(), 4, "the tables are too much alike");
}

#[test]
fn two_hundred_rows_over_a_trillion_inputs_are_judged() {
    let sizes = [10; 12];
    for (seed, tested) in [(1, 0.2), (2, 0.35), (3, 0.5), (4, 0.7), (5, 1.0)] {
        let mut rng = Rng::with_seed(seed);
        let mut rows: Vec<Row> = (0..199).map(|_| random_row(&mut rng, &sizes, tested)).collect();
        rows.push(rows[150].clone());
        let found = problems(&sizes, &rows);
        assert!(found.iter().any(|it| it.starts_with("the row `r199` can never match")), "{tested}: {found:?}");
        assert!(!found.iter().any(|it| it.contains("limit")), "{tested}: {found:?}");
        for input in found.iter().filter(|it| it.starts_with("no row")).map(|gap| numbers(gap, 'v')) {
            assert!(!rows.iter().any(|row| matches(row, &input)));
        }
    }
}
