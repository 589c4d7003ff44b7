//! Each kind of broken store has its own error, and nothing that was committed is lost.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::{Uid, geteuid};
use vocable_runtime::store::Revision;
use vocable_runtime_tests::place::KINDS;

use crate::*;

/// No connection stays open, so SQLite has everything in its one file.
fn closed(kind: Kind, todos: usize) -> Place {
    goal_in(kind, CreateGoal::new(), todos).0
}

fn reopened(place: &Place) -> Result<Vec<Todo>> {
    Runtime::open(&place.url)?.todos("g")
}

fn edit(place: &Place, name: &str, change: impl FnOnce(String) -> String) {
    fs::write(place.path(name), change(fs::read_to_string(place.path(name)).unwrap())).unwrap();
}

fn run_sql(place: &Place, sql: &str) {
    match place.kind {
        Kind::Postgres => place.postgres().batch_execute(&sql.replace('$', "vocable_")).unwrap(),
        _ => place.sqlite().execute_batch(&sql.replace('$', "")).unwrap(),
    }
}

#[test]
fn a_changed_commit_is_corrupt_and_spares_other_goals() {
    for kind in KINDS {
        let place = closed(kind, 3);
        place.runtime().create_goal("other", CreateGoal::new()).unwrap();
        match kind {
            Kind::File => edit(&place, "store/g.jsonl", |log| log.replace("todo 2", "todo X")),
            _ => run_sql(&place, "UPDATE $commits SET body = replace(body, 'todo 2', 'todo X')"),
        }
        let mut runtime = place.runtime();
        for error in [
            runtime.todos("g").unwrap_err(),
            runtime.audit("g").unwrap_err(),
            runtime.send(AddTodo::new("x")).unwrap_err(),
        ] {
            assert!(
                error.code() == ErrorCode::StoreCorrupt && error.message().contains("commit 3 of the goal `g`"),
                "{error}"
            );
        }
        assert_eq!(runtime.audit("other").unwrap().commits, 1);
    }
}

#[test]
fn audit_finds_what_a_checkpoint_hides() {
    for kind in [Kind::Sqlite, Kind::Postgres] {
        for sql in [
            "DELETE FROM $commits WHERE body LIKE '%\"todo 2\"%'",
            "UPDATE $checkpoints SET state = replace(state, 'todo 2', 'todo X')",
        ] {
            let place = closed(kind, 20);
            run_sql(&place, sql);
            assert_eq!(reopened(&place).unwrap()[1].text, "todo 2");
            assert_eq!(code(place.runtime().audit("g")), ErrorCode::StoreCorrupt);
        }
    }
}

#[test]
fn a_log_that_lost_its_end_is_truncated() {
    for kind in [Kind::Sqlite, Kind::Postgres] {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 15);
        run_sql(&place, "DELETE FROM $commits WHERE body LIKE '%todo 15%'");
        assert_eq!(
            [code(runtime.todos("g")), code(reopened(&place)), code(runtime.audit("g"))],
            [ErrorCode::StoreTruncated; 3]
        );
    }
    let place = closed(Kind::File, 3);
    let log = fs::read_to_string(place.path("store/g.jsonl")).unwrap();
    for length in [log.len() - 1, log.len() - 40, log.find('\n').unwrap() + 1, 0] {
        fs::write(place.path("store/g.jsonl"), &log[..length]).unwrap();
        assert_eq!(code(place.runtime().create_goal("g", CreateGoal::new())), ErrorCode::StoreTruncated);
    }
}

#[test]
fn a_database_file_is_told_to_be_truncated_or_corrupt() {
    let place = closed(Kind::Sqlite, 40);
    let whole = fs::read(place.path("store/state.db")).unwrap();
    let with = |bytes: &[u8]| {
        fs::write(place.path("store/state.db"), bytes).unwrap();
        let found = code(Runtime::open(&place.url).and_then(|mut runtime| runtime.audit("g")));
        assert!(fs::read(place.path("store/state.db")).unwrap() == bytes, "the file was changed");
        found
    };
    for length in [0, 200, 4096, 8192 + 100, whole.len() - 4096, whole.len() - 100] {
        assert_eq!(with(&whole[..length]), ErrorCode::StoreTruncated, "at {length}");
    }
    assert_eq!(with(&[b'x'; 9000]), ErrorCode::StoreCorrupt);
    assert_eq!(with(&[&whole[..8192], &vec![0xff; whole.len() - 8192]].concat()), ErrorCode::StoreCorrupt);
}

#[test]
fn a_torn_line_was_never_committed() {
    let place = closed(Kind::File, 2);
    edit(&place, "store/g.jsonl", |log| log + "{\"revision\":4,\"oper");
    assert_eq!(place.runtime().must(AddTodo::new("next")).id, "t3");
    assert_eq!(place.runtime().audit("g").unwrap().commits, 4);
}

#[test]
fn files_may_come_back_from_git_with_crlf_but_not_without_their_head() {
    let place = closed(Kind::File, 2);
    for name in ["store/g.jsonl", "store/g.head", "store/store.json"] {
        edit(&place, name, |text| text.replace('\n', "\r\n"));
    }
    assert_eq!(place.runtime().must(AddTodo::new("next")).id, "t3");
    fs::remove_file(place.path("store/g.head")).unwrap();
    assert_eq!(code(place.runtime().create_goal("g", CreateGoal::new())), ErrorCode::StoreCorrupt);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    for kind in KINDS {
        let place = closed(kind, 1);
        match kind {
            Kind::Sqlite => run_sql(&place, "PRAGMA user_version = 7"),
            Kind::File => edit(&place, "store/store.json", |_| r#"{"format": 7, "shards": []}"#.to_owned()),
            Kind::Postgres => run_sql(&place, "UPDATE $store SET format = 7"),
        }
        let error = reopened(&place).unwrap_err();
        assert!(error.code() == ErrorCode::StoreTooNew && error.message().contains("version 7"), "{error}");
    }
}

#[test]
fn another_programs_database_is_left_alone() {
    let place = Place::new(Kind::Sqlite);
    fs::create_dir(place.path("store")).unwrap();
    run_sql(&place, "CREATE TABLE photos (name)");
    assert_eq!(code(reopened(&place)), ErrorCode::StoreBadUrl);
}

#[test]
fn a_locked_store_says_so_and_works_again() {
    let check = |kind| {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 1);
        let lock: Box<dyn std::any::Any> = match kind {
            Kind::Sqlite => Box::new(Some(place.sqlite()).inspect(|it| it.execute_batch("BEGIN IMMEDIATE").unwrap())),
            Kind::File => Box::new(fs::File::open(place.path("store/g.jsonl")).inspect(|it| it.lock().unwrap())),
            Kind::Postgres => {
                let mut client = place.postgres();
                client.batch_execute("BEGIN; LOCK vocable_commits IN SHARE MODE").unwrap();
                Box::new(client)
            }
        };
        let error = runtime.apply("g", "add", AddTodo::new("x")).unwrap_err();
        assert_eq!((error.code(), error.outcome()), (ErrorCode::StoreLocked, Some(StoreOutcome::Failed)));
        assert_eq!(runtime.todos("g").unwrap().len(), 1);
        drop(lock);
        assert!(!runtime.apply("g", "add", AddTodo::new("x")).unwrap().replayed);
    };
    std::thread::scope(|scope| KINDS.into_iter().for_each(|kind| drop(scope.spawn(move || check(kind)))));
}

#[test]
fn a_read_only_store_can_be_read() {
    for kind in KINDS {
        let place = closed(kind, 1);
        let mode =
            |path: std::path::PathBuf, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        let url = place.url.replace("options=", "options=-cdefault_transaction_read_only%3Don%20");
        if kind != Kind::Postgres {
            fs::read_dir(place.path("store")).unwrap().for_each(|file| mode(file.unwrap().path(), 0o444));
            for folder in [place.path(""), place.path("store")] {
                mode(folder, 0o777);
            }
        }
        let as_a_user = move || {
            // Permissions mean nothing to root. On Linux one thread can give that up.
            geteuid().is_root().then(|| rustix::thread::set_thread_uid(Uid::from_raw(65534)).unwrap());
            let mut runtime = Runtime::open(&url).unwrap();
            assert_eq!(runtime.todos("g").unwrap().len(), 1);
            let error = runtime.send(AddTodo::new("x")).unwrap_err();
            assert_eq!(
                (error.code(), error.outcome()),
                (ErrorCode::StoreReadOnly, Some(StoreOutcome::Failed)),
                "{error}"
            );
        };
        std::thread::spawn(as_a_user).join().unwrap();
    }
}

#[test]
fn a_full_store_keeps_all_that_it_acknowledged() {
    for kind in KINDS {
        let place = closed(kind, 0);
        if kind == Kind::Postgres {
            let full = "CREATE FUNCTION run_out() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER run_out AFTER INSERT ON $commits FOR EACH ROW WHEN (NEW.revision > 9) EXECUTE FUNCTION run_out()";
            run_sql(&place, full);
        }
        let mut limited = Command::new("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f 400; exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_worker"),
            &place.url,
        ]);
        let said = String::from_utf8(limited.arg(place.path("")).args(["fill", ""]).output().unwrap().stdout).unwrap();
        assert!(said.starts_with("store_full Some(Failed)"), "{kind:?}: {said}");
        let (added, mut runtime) = (fs::read(place.path("added")).unwrap().len(), place.runtime());
        assert_eq!(runtime.history("g", Revision(1)).unwrap().len(), added);
        assert_eq!(runtime.audit("g").unwrap().commits as usize, added + 1);
    }
}
