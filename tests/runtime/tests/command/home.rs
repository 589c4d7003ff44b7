//! The store survives: where it lives, how it moves, and what happens when it is lost.

use std::os::unix::fs::PermissionsExt;

use vocable_runtime_tests::place::KINDS;

use crate::*;

const REPOSITORY: &str = "git init -q app; cd app; mkdir -p src/deep
    git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first; git worktree add -q ../tree";

/// A repository `app`, with a store that the release left in its `.vocable`.
fn with_old_store() -> Shell {
    let shell = Shell(Place::new(Kind::Sqlite));
    shell.script(&format!("{REPOSITORY}; mkdir .vocable"));
    released::copy("state.db", &shell.0.path("app/.vocable/state.db"));
    shell
}

#[test]
fn the_default_store_survives_git_clean_and_is_found_from_any_folder_or_worktree() {
    let shell = Shell(Place::new(Kind::Sqlite));
    shell.script(&format!(
        "{REPOSITORY}; cd src/deep; vr goal create g; vr todo add g a; cd ../../../tree; vr todo add g b"
    ));
    let said = shell.script(
        "cd app; vr loop g --agent ada -- git clean -fdxq >&2; git status --short --ignored; vr todo list g --all",
    );
    assert_eq!(said.stdout, "t1    p1 done     a\nt2    p1 done     b\n");
    assert!(shell.0.path("app/.git/vocable/state.db").exists());
}

#[test]
fn outside_a_repository_or_by_name_it_is_in_the_current_folder_and_hidden_from_git() {
    for script in
        ["vr goal create g; git init -q .", "git init -q .; vr --store sqlite:.vocable/state.db goal create g"]
    {
        let shell = Shell(Place::new(Kind::Sqlite));
        shell.script(script);
        assert_eq!(shell.script("git status --short --ignored").stdout, "!! .vocable/\n");
    }
}

#[test]
fn a_writing_command_moves_an_old_store_whole_and_seals_it() {
    for folder in ["app", "app/src/deep", "tree"] {
        let shell = with_old_store();
        let before = shell.script(&format!("cd {folder}; vr todo add main x --dry-run >&2; vr audit")).stdout;
        assert!(!shell.0.path("app/.git/vocable").exists());
        let moved = shell.script(&format!("cd {folder}; vr goal create new >&2; vr audit | grep -v ^new"));
        assert!(moved.stdout == before && moved.stderr.contains("has moved to"), "{}", moved.stderr);

        let old = "--store sqlite:app/.vocable/state.db";
        for line in ["todo add main late", "goal create another"] {
            assert_eq!(shell.exits(1, &format!("{old} {line}"))["error_code"], "goal_migrated");
        }
        assert_eq!(
            (&shell.ok(&format!("{old} goal show main"))["goal"]["status"], &shell.ok(&format!("{old} audit"))["ok"]),
            (&json!("migrated"), &json!(true))
        );
        assert_eq!(
            shell.script("cd app; vr todo add new a >/dev/null; git clean -fdxq; vr todo add new b >/dev/null").stderr,
            ""
        );
    }
}

#[test]
fn commands_that_race_for_the_move_lose_nothing() {
    let shell = with_old_store();
    shell.script(
        "cd app; for n in 1 2 3 4 5 6 7 8; do vr todo add main racer & done; wait; vr goal create new; rm -r .vocable",
    );
    assert_eq!(shell.script("cd app; vr audit >&2; vr todo list main | grep -c racer").stdout, "8\n");
}

#[test]
fn a_move_that_was_cut_off_after_the_seal_is_finished_by_the_next_command() {
    let shell = with_old_store();
    let old = rusqlite::Connection::open(shell.0.path("app/.vocable/state.db")).unwrap();
    let identity: String = old.query_one("SELECT identity FROM store", [], |row| row.get(0)).unwrap();
    shell.script(&format!(
        "cd app; vr goal create new; mv .git/vocable/state.db .git/vocable/state.db.{identity}; vr goal show new"
    ));
}

#[test]
fn it_stays_and_says_why_if_it_cannot_move() {
    let cases = [
        ("vr --store sqlite:.vocable/state.db lease acquire g t1 --agent ada", "`ada` has a live lease on t1"),
        ("vr --store sqlite:.git/vocable/state.db goal create other", "another store is there"),
        // Permissions would mean nothing to root.
        ("touch .git/vocable", "git's folder cannot be written"),
    ];
    for (obstacle, why) in cases {
        let shell = Shell(Place::new(Kind::Sqlite));
        let said = shell
            .script(&format!("vr goal create g; vr todo add g a; git init -q .; {obstacle}; vr --json todo add g b"));
        assert!(said.stderr.contains("The store stays") && said.stderr.contains(why), "{}", said.stderr);
        assert_eq!(items(&shell.ok("--store sqlite:.vocable/state.db todo list g")["todos"]).len(), 2);
    }
    let shell = Shell(Place::new(Kind::Sqlite));
    let said = shell.script("git init -q .; touch .git/vocable; vr goal create g; ls .vocable/state.db").stderr;
    assert!(said.contains("git's folder cannot be written"), "{said}");
}

#[test]
fn a_loop_moves_it_once_the_lease_that_kept_it_has_ended() {
    let shell = Shell(Place::new(Kind::Sqlite));
    shell.script(
        "vr goal create g; vr todo add g a; vr todo add g b; vr lease acquire g t1 --agent bo --lease 2s; git init -q .
        vr loop g --agent ada -- sh -c 'grep -q t1 && git clean -fdxq; :'; vr audit",
    );
}

#[test]
fn a_worktrees_store_that_has_moved_is_not_taken_for_anothers() {
    let shell = with_old_store();
    shell.script("mkdir tree/.vocable; vr --store sqlite:tree/.vocable/state.db goal create side");
    let said = shell.script("cd tree; vr todo add side a >&2; vr goal list; cd ../app; vr todo add main b >&2");
    assert!(said.stdout == "side\n" && said.stderr.contains("another store is there"), "{}", said.stderr);
}

#[test]
fn a_damaged_goal_is_restored_as_the_manual_says() {
    let shell = Shell(Place::new(Kind::Sqlite));
    shell.script(
        "git init -q .; vr goal create docs; vr goal create other; vr todo add docs a; vr copy docs --to file:backup",
    );
    let store = rusqlite::Connection::open(shell.0.path(".git/vocable/state.db")).unwrap();
    store.execute_batch("DELETE FROM commits WHERE id % 1024 = 2").map(|()| drop(store)).unwrap();
    assert!(shell.run("--store file:backup copy docs --to default:").stderr.contains("restore into a new store"));
    shell.script(&vocable_tests::blocks("docs/stores.md", "sh")[0]);
    assert_eq!(
        shell.script("vr audit >&2; vr goal list; vr todo list docs").stdout,
        "docs\nother\nt1    p1 open     a\n"
    );
}

#[test]
fn it_does_not_move_from_under_a_process_that_has_it_open() {
    let shell = Shell(Place::new(Kind::Sqlite));
    let said = shell.script(
        r#"vr goal create g; git init -q .; mkfifo input; vr serve <input >output & exec 3>input
        echo '{"jsonrpc": "2.0", "id": 1, "method": "list_goals"}' >&3; until [ -s output ]; do sleep 0.1; done
        vr todo add g a; exec 3>&-; wait; vr todo add g b"#,
    );
    assert!(
        said.stderr.contains("another process has it open") && said.stderr.contains("has moved"),
        "{}",
        said.stderr
    );
}

#[test]
fn a_store_that_was_deleted_or_replaced_takes_no_more_commits() {
    let cases = [
        (Kind::Sqlite, "rm -r store"),
        (Kind::Sqlite, "rm store/state.db-wal"),
        (Kind::Sqlite, "mv other.db store/state.db"),
        (Kind::Sqlite, "cp other.db store/state.db"),
        (Kind::File, "rm -r store"),
        (Kind::File, "rm -r store; mv other store"),
        (
            Kind::Postgres,
            r#""$VOCABLE_TEST_PROGRAMS/psql" "$VOCABLE_STORE" -c "UPDATE vocable_store SET identity = 1""#,
        ),
    ];
    each(cases, |(kind, loss)| {
        let shell = Shell(Place::new(kind));
        for line in
            ["goal create g", "todo add g a", "todo add g b", "copy g --to sqlite:other.db", "copy g --to file:other"]
        {
            shell.ok(line);
        }
        shell.write("host", &format!("echo >> runs; {loss}"));
        let lines = shell.looped(2, "--agent ada -- sh host");
        assert_eq!(
            (lines.len(), &lines[0]["error_code"], shell.lines("runs").len()),
            (1, &json!("store_replaced"), 1),
            "{loss}"
        );
        assert!(lines[0]["advice"].as_str().unwrap().starts_with("restore it"));
    });
}

#[test]
fn a_log_whose_last_rows_were_deleted_is_truncated() {
    for (kind, kept) in [Kind::Sqlite, Kind::Postgres].into_iter().flat_map(|kind| [0, 2, 3].map(|kept| (kind, kept))) {
        let (shell, turn) = (Shell(Place::new(kind)), "turn run g --agent ada --turn 1 -- sh -c 'echo >> runs'");
        for line in ["goal create g", "todo add g a", turn] {
            shell.ok(line);
        }
        match kind {
            Kind::Sqlite => {
                shell.0.sqlite().execute_batch(&format!("DELETE FROM commits WHERE id % 1024 > {kept}")).unwrap()
            }
            _ => shell
                .0
                .postgres()
                .batch_execute(&format!("DELETE FROM vocable_commits WHERE revision > {kept}"))
                .unwrap(),
        }
        assert_eq!(shell.exits(1, "audit")["goals"][0]["failure"]["error_code"], "store_truncated");
        assert_eq!((&shell.exits(2, turn)["error_code"], shell.lines("runs").len()), (&json!("store_truncated"), 1));
    }
}

#[test]
fn a_store_is_private_and_an_old_one_becomes_so() {
    let shell = Shell(Place::new(Kind::Sqlite));
    for (name, copy, mode) in [("state.db", "old.db", 0o644), ("state.db", "shared.db", 0o664), ("files", "old", 0o644)]
    {
        released::copy(name, &shell.0.path(copy));
        let files = std::fs::read_dir(shell.0.path(copy))
            .map_or(vec![shell.0.path(copy)], |it| it.map(|it| it.unwrap().path()).collect());
        files.iter().for_each(|file| std::fs::set_permissions(file, std::fs::Permissions::from_mode(mode)).unwrap());
    }
    let said = shell.script(
        r#"umask 022; git init -q .; vr goal create g >&2; vr todo add g a >&2; vr copy g --to file:backup >&2
        for store in sqlite:old.db sqlite:shared.db file:old; do vr --store $store todo add main x >&2; done
        vr loop g --agent a -- sh -c 'find .git/vocable backup old.db old/* "${VOCABLE_RESULT%/*}" -maxdepth 1 ! -name envelope -perm /077 >open' >&2
        cat open; stat -c %a shared.db"#,
    );
    assert_eq!(said.stdout, "660\n");
}

#[test]
fn a_host_inherits_the_store() {
    for kind in KINDS {
        let shell = Shell(Place::new(kind));
        let url = if kind == Kind::Postgres {
            shell.0.url.clone()
        } else {
            shell.0.url.replace(shell.0.path("").to_str().unwrap(), "")
        };
        shell.script(&format!(
            "vr --store '{url}' goal create g; vr --store '{url}' todo add g a
            VOCABLE_STORE=sqlite:other.db vr --store '{url}' turn run g --agent a --turn 1 -- sh -c 'cd /; vocable-runtime todo add g b'"
        ));
        assert_eq!(shell.statuses(), "done open");
    }
}

#[test]
fn the_view_follows_its_project() {
    let postgres = Place::new(Kind::Postgres);
    let stores = [
        ("git init -q .", "default:"),
        (":", "default:"),
        (":", "sqlite:../outside.db"),
        ("git init -q .", &postgres.url),
    ];
    for (init, store) in stores {
        let shell = Shell(Place::new(Kind::Sqlite));
        let said = shell.script(&format!(
            "export VOCABLE_STORE='{store}'; mkdir old; cd old; {init}; vr goal create g --view notes/GOAL.md; vr todo add g a
            cd ..; mv old new; cd new; vr loop g --agent ada -- true; vr goal show g"
        ));
        assert!(
            !shell.0.path("old").exists() && said.stdout.ends_with("/new/notes/GOAL.md\n"),
            "{store}: {}",
            said.stdout
        );
        assert!(shell.lines("new/notes/GOAL.md").iter().any(|line| line.contains("The goal is done")));
    }
}

#[test]
fn a_copy_of_a_project_has_its_own_view_and_one_outside_any_project_is_never_made_again() {
    let shell = Shell(Place::new(Kind::Sqlite));
    shell.script(
        "mkdir old outside; cd old; vr goal create g --view GOAL.md; vr goal create h --view \"${PWD%/old}/outside/H.md\"
        cd ..; cp -r old new; rmdir outside; cd new; vr repair run g; vr repair run h | grep 'its folder is gone'",
    );
    assert_eq!(["old/GOAL.md", "new/GOAL.md", "outside"].map(|it| shell.0.path(it).exists()), [false, true, false]);
}

#[test]
fn a_view_lists_the_most_urgent_todos_of_a_large_goal() {
    let shell = Shell::with_goal("--view GOAL.md", 0);
    shell.write("plan", &"work\n".repeat(250));
    for line in ["todo import g plan", "todo add g urgent --priority p0", "repair run g"] {
        shell.ok(line);
    }
    let page = shell.lines("GOAL.md").join("\n");
    assert!(
        page.contains("## Open\n\n- [ ] t251 (p0): urgent\n- [ ] t1 ")
            && page.contains("t99 (p1): work\n\nAnd 151 more"),
        "{page}"
    );
}
