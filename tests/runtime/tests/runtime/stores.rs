//! One conformance suite, for all three stores.

use vocable_runtime::store::{self, Checkpoint, Commit, Revision};
use vocable_runtime_tests::place::KINDS;

use crate::*;

fn commit(revision: i64, operation: &str) -> Commit {
    let parent = if revision > 1 { format!("digest {}", revision - 1) } else { String::new() };
    let body = r#"{"b": "é \u0000 ' \" %s", "a": 1.50}"#.to_owned();
    Commit {
        revision: Revision(revision),
        operation: operation.into(),
        parent,
        digest: format!("digest {revision}"),
        body,
    }
}

#[test]
fn a_log_is_kept_byte_for_byte_and_apart_from_others() {
    for kind in KINDS {
        let place = Place::new(kind);
        let (mut store, mut goals) = (place.store(), ["Goal", "goal", "../é 'x'; --", "store.json", "%41"]);
        assert_eq!((store.load("goal"), store.receipt("goal", &"a".into())), (Ok(None), Ok(None)));
        assert_eq!((store.scan("goal", Revision(1), 9), store.goals()), (Ok(vec![]), Ok(vec![])));
        for goal in goals {
            store.commit(goal, &[commit(1, "a"), commit(2, goal)], None).unwrap();
            store.commit(goal, &[commit(3, "c")], None).unwrap();
        }
        let mut other = place.store();
        for goal in goals {
            assert_eq!(other.scan(goal, Revision(1), 2).unwrap(), [commit(1, "a"), commit(2, goal)], "{kind:?}");
            assert_eq!(other.scan(goal, Revision(3), 9).unwrap(), [commit(3, "c")]);
            assert_eq!(other.receipt(goal, &goal.into()), Ok(Some(commit(2, goal))));
        }
        assert_eq!(other.receipt("goal", &"Goal".into()), Ok(None));
        goals.sort();
        assert_eq!(Runtime::new(other).goals().unwrap(), goals);
    }
}

#[test]
fn a_commit_that_does_not_follow_is_a_conflict_and_writes_nothing() {
    for kind in KINDS {
        let place = Place::new(kind);
        let mut store = place.store();
        store.commit("g", &[commit(1, "a"), commit(2, "b")], None).unwrap();
        let fork = Commit { parent: "another".to_owned(), ..commit(3, "x") };
        let checkpoint = Checkpoint { revision: Revision(3), digest: String::new(), state: String::new() };
        let refused = [
            vec![commit(1, "x")],
            vec![commit(2, "x")],
            vec![commit(4, "x")],
            vec![fork],
            vec![commit(3, "x"), commit(4, "a")],
        ];
        for commits in refused {
            let error = place.store().commit("g", &commits, Some(&checkpoint)).unwrap_err();
            assert_eq!(error.outcome(), Some(StoreOutcome::Conflict), "{kind:?}: {error}");
        }
        assert_eq!(store.commit("new", &[commit(2, "x")], None), Err(vocable_runtime::Error::conflict()));
        assert_eq!((store.scan("g", Revision(1), 9).unwrap().len(), store.load("g")), (2, Ok(None)));
        assert_eq!(store.goals().unwrap(), ["g"]);
    }
}

#[test]
fn of_racing_writers_one_wins_each_revision() {
    for kind in KINDS {
        let place = Place::new(kind);
        let race = |writer: usize| {
            let mut store = place.store();
            let wins = (1..=20).filter(|revision| {
                match store.commit("g", &[commit(*revision, &format!("{writer} {revision}"))], None) {
                    Err(error) => error.outcome() != Some(StoreOutcome::Conflict) && panic!("{kind:?}: {error}"),
                    Ok(()) => true,
                }
            });
            (wins.count(), store.identity().clone())
        };
        let results = std::thread::scope(|scope| {
            [0, 1, 2, 3].map(|it| scope.spawn(move || race(it))).map(|it| it.join().unwrap())
        });
        assert_eq!(results.iter().map(|(wins, _)| wins).sum::<usize>(), 20);
        assert!(results.iter().all(|(_, identity)| *identity == results[0].1), "{kind:?} was created twice");
        assert_ne!(*Place::new(kind).store().identity(), results[0].1);
    }
}

#[test]
fn a_goal_opens_from_its_checkpoint_as_from_its_log() {
    for kind in KINDS {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 20);
        let mut behind = place.runtime();
        behind.goal("g").unwrap();
        (0..300).for_each(|round| drop(runtime.must(UpdateTodo::new("t1").with_note(Some(round.to_string())))));
        runtime.turn("one", done());
        assert_eq!(
            place.store().load("g").unwrap().map(|it| it.revision),
            (kind != Kind::File).then_some(Revision(320))
        );
        assert_eq!([place.runtime().todos("g"), behind.todos("g")], [runtime.todos("g"), runtime.todos("g")]);
        assert_eq!(runtime.audit("g").unwrap().commits, 323);
    }
}

#[test]
fn every_path_to_a_store_is_that_store() {
    for kind in [Kind::Sqlite, Kind::File] {
        let place = Place::new(kind);
        let (scheme, path) = place.url.split_once(':').unwrap();
        let up = "../".repeat(std::env::current_dir().unwrap().components().count());
        assert_eq!(store::open(&format!("{scheme}:{up}{path}")).unwrap().identity(), place.store().identity());
    }
}

#[test]
fn a_bad_url_is_not_repeated() {
    for url in [
        "",
        "sqlite:",
        "mysql://u:hunter2@h/d",
        "host=h password=hunter2",
        "postgres://u:hunter2@h:port/d",
        "postgres://h?hunter2=1",
    ] {
        let error = Runtime::open(url).err().unwrap();
        assert!(error.code() == ErrorCode::StoreBadUrl && !format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
}
