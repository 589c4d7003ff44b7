//! It writes all or nothing, and keeps each file's bytes.

use std::process::Command;

use crate::*;

#[test]
fn line_ends_marks_and_encodings_are_kept() {
    let files: [(&str, &[u8]); 4] = [
        ("windows post.py", b"\xEF\xBB\xBF# caf\xC3\xA9\r\n\r\npost.phase = 'live'\r\n"),
        ("mixed.ts", b"a.phase = 'live';\r\nb.phase = 'live';\nc.phase = 'live';\rd.phase = 'live';"),
        ("latin.py", b"# coding: latin-1\ntitle = 'caf\xE9'; post.phase = 'live'\n"),
        (YAML, b"\xEF\xBB\xBFversion: 1\r\nvocabularies:\r\n  phase:\r\n    values: [live]\r\n    slots: [{ field: phase }]\r\n"),
    ];
    let project = Project::empty();
    files.iter().for_each(|(path, bytes)| project.write(path, bytes));
    renamed(&project, "phase.live", "on_air");
    for (path, before) in files {
        let expected = before.escape_ascii().to_string().replace("live", "on_air");
        let expected = expected.replace("[on_air]\\r\\n", "[on_air]\\r\\n    retired: [live]\\r\\n");
        assert_eq!(std::fs::read(project.root().join(path)).unwrap().escape_ascii().to_string(), expected);
    }
}

#[test]
fn diff_writes_nothing_and_gives_a_patch_that_git_applies() {
    let project = Project::empty();
    project.write("app/semantics.yaml", registry(""));
    project.write("app/a post.py", "\u{feff}if x:\r\n\tpost.phase = 'live'");
    project.commit();
    let output = project.run(&["rename", "phase.live", "on_air", "--diff", "--root", "app"]);
    assert!(output.stdout.contains("Would rename \"live\""), "{}{}", output.stdout, output.stderr);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    project.write("the.patch", &output.stdout);
    project.git(&["apply", "the.patch"]);
    assert_eq!(project.read("app/a post.py"), "\u{feff}if x:\r\n\tpost.phase = 'on_air'");
    assert_eq!(project.run(&["--root", "app"]).status, 0);
}

#[test]
fn one_file_that_cannot_be_written_stops_them_all() {
    let project = Project::new(&[("a.py", "post.phase = 'live'\n"), ("z.py", "post.phase = 'live'\n")]);
    project.write("z.py", b"# caf\xE9\npost.phase = 'live'\n");
    is_refused(&project, "phase.live", "on_air", "cannot write `z.py`: it is not valid UTF-8");
    project.write("z.py", "post.phase = 'live'\n");
    Command::new("chmod").args(["a-w", "z.py"]).current_dir(project.root()).status().unwrap();
    is_refused(&project, "phase.live", "on_air", "cannot write `z.py`: it is read-only");
}

/// git is asked which files it tracks each time that the files are listed, so a stand-in for it can edit one between
/// the first analysis and the write.
#[test]
fn a_file_that_changes_meanwhile_is_refused() {
    let project = Project::new(&[("a.py", "post.phase = 'live'\n"), ("z.py", "post.phase = 'live'\n")]);
    project.commit();
    let (tools, real) = (Project::empty(), Command::new("sh").args(["-c", "command -v git"]).output().unwrap().stdout);
    tools.write(
        "git",
        format!("#!/bin/sh\necho '# typed' >> z.py\nexec {} \"$@\"\n", String::from_utf8(real).unwrap().trim()),
    );
    Command::new("chmod").args(["+x", "git"]).current_dir(tools.root()).status().unwrap();
    let path = format!("{}:{}", tools.root().display(), std::env::var("PATH").unwrap());
    let mut command = vocable_tests::vocable(project.root());
    let output = vocable_tests::Output::of(command.args(["rename", "phase.live", "on_air"]).env("PATH", path));
    assert!(output.status == 2 && output.stderr.contains("`z.py` has changed since it was read"), "{}", output.stderr);
    assert_eq!(project.git(&["status", "--porcelain"]), " M z.py\n");
    assert!(project.read("z.py").starts_with("post.phase = 'live'\n# typed\n"));
}

#[test]
fn a_rename_that_would_change_another_string_or_take_a_name_is_refused() {
    let code = "def publish(post):\n    step = 'live'\n    post.phase = step\n    post.phase = step.upper()\n";
    is_refused(&Project::new(&[("post.py", code)]), "phase.live", "on_air", "`publish` in post.py would");
    let code =
        "from enum import Enum\nclass Phase(Enum):\n    DRAFT = 'draft'\n    LIVE = 'live'\n    ON_AIR = 'done'\n";
    let project = Project::new(&[(YAML, &registry("owners: [post.py::Phase]")), ("post.py", code)]);
    is_refused(&project, "phase.live", "on_air", "`Phase` has a member `ON_AIR` already");
}

#[test]
fn a_link_stays_a_link_and_is_not_followed_outside_the_root() {
    let (project, outside) = (Project::new(&[("real.py", "post.phase = 'live'\n")]), Project::empty());
    outside.write("far.py", "post.phase = 'live'\n");
    std::os::unix::fs::symlink("real.py", project.root().join("link.py")).unwrap();
    std::os::unix::fs::symlink(outside.root().join("far.py"), project.root().join("far.py")).unwrap();
    assert_eq!(places(&renamed(&project, "phase.live", "on_air")["left"]), ["far.py:1"]);
    assert!(project.root().join("link.py").is_symlink());
    assert_eq!([project.read("link.py"), outside.read("far.py")], ["post.phase = 'on_air'\n", "post.phase = 'live'\n"]);
}
