//! The manual says what the product does.

use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};
use std::process::Command;

use vocable_tests::{Output, Project, blocks, repository, vocable};

fn first_block(page: &str, language: &str) -> String {
    blocks(&format!("docs/{page}"), language).remove(0)
}

#[test]
fn this_repository_is_clean_and_the_readme_shows_its_report() {
    let output = Output::of(&mut vocable(repository()));
    assert_eq!(output.status, 0, "{}", output.stdout);
    assert!(read_to_string(repository().join("README.md")).unwrap().contains(&output.stdout), "{}", output.stdout);
}

#[test]
fn the_registry_page_opens_with_a_valid_registry() {
    let example = first_block("registry.md", "yaml");
    let output = Project::new(&[("semantics.yaml", &example), ("billing.yaml", "version: 1\n")]).run(&["sites"]);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn the_bindings_page_opens_with_an_example_that_runs() {
    let (registry, code) = (first_block("bindings.md", "yaml"), first_block("bindings.md", "python"));
    let project = Project::new(&[("semantics.yaml", &registry)]);
    assert_eq!(project.run(&["generate"]).status, 0);
    let output = Output::of(Command::new("python3").args(["-c", &code]).current_dir(project.root()));
    assert_eq!(Some(output.stdout.as_str()), code.rsplit("# ").next(), "{}", output.stderr);
}

/// Set `UPDATE_DOCS` to write the page.
#[test]
fn the_rules_page_is_the_rules_own_comments() {
    let mut files: Vec<_> =
        read_dir(repository().join("checker/src/rules")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut rules = String::new();
    for file in files {
        let source = read_to_string(&file).unwrap();
        if !file.ends_with("mod.rs") {
            rules += &format!("\n### `{}`\n\n", file.file_stem().unwrap().to_string_lossy().replace('_', "-"));
            let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
            comment.for_each(|line| rules += &format!("{}\n", line.strip_prefix(' ').unwrap_or(line)));
        }
    }
    let path = repository().join("docs/rules.md");
    let page = read_to_string(&path).unwrap();
    let expected = format!("{}## Each rule\n{rules}", page.split("## Each rule\n").next().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(read_to_string(path).unwrap() == expected, "run the tests with UPDATE_DOCS=1");
}

/// The commands that a page has in backticks, each as its arguments.
fn commands(page: &str) -> Vec<Vec<String>> {
    let prose: String = read_to_string(repository().join(page)).unwrap().split("```").step_by(2).collect();
    let words = |code: &str| code.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let code = prose.split('`').skip(1).step_by(2).map(words);
    code.filter(|it| it.first().is_some_and(|first| first == "vocable")).map(|it| it[1..].to_vec()).collect()
}

#[test]
fn the_readmes_commands_run_in_order() {
    let project = Project::empty();
    project.write("api/state.py", "STATE_GROUPS = ['backlog', 'started', 'triage']\n");
    project.write("web/state.ts", "export type StateGroup = 'backlog' | 'started' | 'triage';\n");
    project.write("web/page.ts", "export type TPageNavigationTabs = 'public' | 'private';\n");
    let commands = commands("README.md");
    assert!(commands.len() >= 7, "{commands:?}");
    for arguments in commands {
        project.commit();
        project.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
        if arguments == ["generate"] {
            project.write("semantics.yaml", project.read("semantics.yaml") + &blocks("README.md", "yaml")[1]);
        }
        let output = project.run(&Vec::from_iter(arguments.iter().map(String::as_str)));
        assert_eq!(output.status, 0, "{arguments:?}: {}{}", output.stdout, output.stderr);
    }
    assert!(project.read("api/semantics.py").contains("class StateGroup"));
}

#[test]
fn the_changes_page_shows_what_a_rename_prints() {
    let project = Project::new(&[
        ("semantics.yaml", &first_block("changes.md", "yaml")),
        (
            "models.py",
            "from enum import StrEnum\nclass AccountStatus(StrEnum):\n    ACTIVE = 'active'\n    PAUSED = 'paused'\n",
        ),
        (
            "api.py",
            "from models import AccountStatus\na.status = AccountStatus.PAUSED if a.status != 'paused' else 'active'\n",
        ),
        ("db/migrations/001.sql", "CREATE TYPE account_status AS ENUM ('active', 'paused');\n"),
        ("seed.json", "[{ \"status\": \"paused\" }]\n"),
    ]);
    let block = first_block("changes.md", "console");
    let (command, shown) = block.strip_prefix("$ vocable ").unwrap().split_once('\n').unwrap();
    assert_eq!(project.run(&Vec::from_iter(command.split(' '))).stdout, shown);
}

#[test]
fn the_readmes_registry_finds_a_misspelt_value() {
    let project = Project::new(&[
        ("semantics.yaml", &blocks("README.md", "yaml")[0]),
        ("api/models.py", "OrderStatus = ['pending', 'paid', 'canceled']\n"),
        ("web/order.ts", "export type OrderStatus = 'pending' | 'paid' | 'canceled';\n"),
        ("api/orders.py", "for status in ['pending', 'paid', 'canceled', 'payed']:\n    order.status = status\n"),
    ]);
    assert_eq!(project.findings(), ["api/orders.py:2 unregistered-value payed"]);
}

#[test]
fn the_commands_page_has_each_command_and_flag() {
    let (project, page) = (Project::empty(), read_to_string(repository().join("docs/commands.md")).unwrap());
    let help = project.run(&["--help"]).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let listed: BTreeSet<String> = listed.filter(|name| *name != "help").map(str::to_owned).collect();
    assert_eq!(listed, commands("docs/commands.md").iter().filter_map(|it| it.first().cloned()).collect());
    for command in listed {
        let help = project.run(&[&command, "--help"]).stdout;
        let flags = help.lines().filter_map(|line| line.split_whitespace().next()).filter(|it| it.starts_with("--"));
        flags.for_each(|flag| assert!(page.contains(flag), "`{command} {flag}` is not on the page"));
    }
}

/// Each block of output starts with its command, and leaves out the lines that do not matter.
#[test]
fn the_tracer_page_shows_what_the_debug_commands_print() {
    let [registry, code] = ["yaml", "python"].map(|language| first_block("tracer.md", language));
    let project = Project::new(&[("semantics.yaml", &registry), ("post.py", &code)]);
    let outputs = blocks("docs/tracer.md", "console");
    assert!(outputs.len() > 2);
    for block in outputs {
        let (command, shown) = block.strip_prefix("$ vocable ").unwrap().split_once('\n').unwrap();
        let output = project.run(&Vec::from_iter(command.split(' '))).stdout;
        let mut printed = output.lines();
        shown.lines().for_each(|line| assert!(printed.any(|it| it == line), "`{line}` is not in:\n{output}"));
    }
}

#[test]
fn each_generated_file_is_marked_so() {
    let git = |arguments: &[&str]| Output::of(Command::new("git").args(arguments).current_dir(repository())).stdout;
    let files = git(&["ls-files"]);
    let head =
        |path: &str| read_to_string(repository().join(path)).unwrap_or_default().lines().take(5).collect::<String>();
    let generated: Vec<&str> = files.lines().filter(|path| head(path).contains("Generated by Vocable")).collect();
    assert!(generated.len() > 5);
    for path in generated {
        assert!(git(&["check-attr", "linguist-generated", path]).ends_with(": set\n"), "{path} in .gitattributes");
    }
}

#[test]
fn links_lead_somewhere() {
    let pages = read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.is_file()).chain([repository().join("README.md")]) {
        let text = read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let anchor =
                |line: &str| line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace('`', "");
            let has_heading =
                || read_to_string(&target).unwrap().lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            let is_there = target.exists() && (heading.is_empty() || has_heading());
            assert!(is_there || link.starts_with("https://"), "{} links to {link}", page.display());
        }
    }
}
