//! Python has two parsers, which must lower any code alike.

use vocable_tests::Project;

/// Each sample is a file of its own, since a form that the quick parser does not know sends all of a unit to the other.
#[test]
fn the_quick_parser_gives_the_ir_that_the_reference_does() {
    for sample in include_str!("python_syntax.txt").split("# ---- ") {
        let (title, code) = sample.split_once('\n').expect("each sample has a title");
        let project = Project::new(&[("a.py", code)]);
        let [quick, reference] =
            [&["debug", "ir", "a.py"][..], &["debug", "ir", "a.py", "--parse-all"]].map(|it| project.run(it).stdout);
        assert!(reference.contains('%') && !reference.contains("the grammar cannot read it"), "{title}: {reference}");
        assert_eq!(quick, reference, "{title}");
    }
}
