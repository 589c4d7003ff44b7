//! Backup, restore and migration.

use vocable_runtime_tests::place::{KINDS, Watched};

use crate::effects::{Service, sending};
use crate::*;

#[test]
fn a_goal_goes_from_any_store_to_any_other() {
    for (from, to) in KINDS.into_iter().flat_map(|from| KINDS.map(|to| (from, to))) {
        let ((_source, mut runtime), target) = (goal_in(from, CreateGoal::new(), 20), Place::new(to));
        let settlement = runtime.turn("one", done());
        let lease = runtime.apply("g", "acquire", AcquireLease::new("t2", "bo")).unwrap().result;
        assert_eq!([(); 2].map(|()| runtime.copy("g", &mut target.runtime()).unwrap().replayed), [false, true]);

        let mut copy = target.runtime();
        assert_eq!((copy.all_todos("g"), copy.spends("g")), (runtime.all_todos("g"), runtime.spends("g")));
        assert_eq!(copy.turn("one", TurnResult::new(HostResultKind::Blocked)), settlement);
        assert!(!copy.apply("g", "acquire", AcquireLease::new("t2", "bo")).unwrap().result.held);
        assert!(copy.must(AcquireLease::new("t2", "cy")).epoch > lease.epoch);
        assert_eq!(copy.audit("g").unwrap().commits, runtime.audit("g").unwrap().commits + 2);

        runtime.must(RenewLease::new("t2", lease.key));
        assert_eq!(
            [code(runtime.copy("g", &mut copy)), code(runtime.migrate("g", &mut copy))],
            [ErrorCode::GoalExists; 2]
        );
        assert_eq!(runtime.goal("g").unwrap().status, GoalStatus::Active);
    }
}

#[test]
fn a_migration_seals_its_source_and_survives_a_crash() {
    let ((source, runtime), target, service) = (goal(2), Place::new(Kind::Postgres), Service::keyed());
    let mut runtime = runtime.with_provider("service", service.clone());
    let added = runtime.apply("g", "add", AddTodo::new("x")).unwrap().result;
    crashes(|| runtime.turn("one", sending(&["crash after"])));
    crashes(|| {
        Runtime::new(Box::new(Watched::new(source.store()).after_commit(|| crash())))
            .migrate("g", &mut target.runtime())
    });

    let stranger = Place::new(Kind::File);
    let refused = [
        code(runtime.send(AddTodo::new("y"))),
        code(runtime.run_turn("g", "ada", "one", |_| done())),
        code(runtime.migrate("g", &mut stranger.runtime())),
    ];
    assert_eq!((refused, runtime.action()), ([ErrorCode::GoalMigrated; 3], EffectiveAction::StandDown));
    assert_eq!(runtime.apply("g", "add", AddTodo::new("x")).unwrap().result, added);

    let mut moved = target.runtime_on("elsewhere").with_provider("service", service.clone());
    assert_eq!(runtime.migrate("g", &mut moved).unwrap().result.status, GoalStatus::Active);
    assert!(runtime.migrate("g", &mut moved).unwrap().replayed);
    assert_eq!((moved.turn("one", done()).result_kind, service.payloads().len()), (ResultKind::Completed, 1));
}

#[test]
fn a_backup_catches_up_and_can_be_restored_and_migrated_to() {
    for kind in KINDS {
        let ((_source, mut runtime), backup, restored) = (goal(40), Place::new(kind), Place::new(Kind::Sqlite));
        for round in 0..20 {
            let key = runtime.must(AcquireLease::new("t40", "bo")).key;
            assert!(!runtime.copy("g", &mut backup.runtime()).unwrap().replayed);
            assert_eq!(
                (backup.runtime().all_todos("g"), backup.runtime().holders("g")),
                (runtime.all_todos("g"), Ok(vec![]))
            );
            backup.runtime().audit("g").unwrap();
            runtime.must(ReleaseLease::new("t40", key));
            runtime.turn(&round.to_string(), done());
        }
        assert_eq!(backup.runtime().turn("18", TurnResult::new(HostResultKind::Blocked)).todo, "t19");

        let mut heir = restored.runtime();
        backup.runtime().copy("g", &mut heir).unwrap();
        heir.must(AddTodo::new("after the restore"));
        heir.migrate("g", &mut backup.runtime()).unwrap();
        assert_eq!(backup.runtime().todo("t41").text, "after the restore");
        assert_eq!(code(runtime.copy("g", &mut backup.runtime())), ErrorCode::GoalExists);
    }
}
