//! What is particular to PostgreSQL: connections and credentials. The command's tests hold TLS against `psql`.

use std::net::TcpListener;

use vocable_runtime_tests::place::setting;

use crate::*;

fn failure(url: &str) -> vocable_runtime::Error {
    Runtime::open(url).err().expect("it opened")
}

#[test]
fn an_unreachable_or_silent_server_is_unavailable() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://ada:hunter2@{}/d?connect_timeout=1", listener.local_addr().unwrap());
    let silent = failure(&url);
    drop(listener);
    for error in [silent, failure(&url)] {
        assert_eq!((error.code(), error.outcome()), (ErrorCode::StoreUnreachable, Some(StoreOutcome::Unavailable)));
        assert!(!format!("{error} {error:?}").contains("hunter2"));
    }
}

#[test]
fn a_refused_login_shows_no_credential() {
    let server = setting("VOCABLE_TEST_POSTGRES");
    let (_, address) = server.split_once('@').unwrap();
    for user in ["vocable:hunter2", "hunter2:vocable"] {
        let error = failure(&format!("postgres://{user}@{address}"));
        assert!(error.code() == ErrorCode::StoreDenied && !format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
    assert!(!failure(&format!("{server}_hunter2")).to_string().contains("hunter2"));
}

#[test]
fn a_closed_connection_is_opened_again() {
    let (place, mut runtime) = goal_in(Kind::Postgres, CreateGoal::new(), 1);
    let others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()";
    assert!(!place.postgres().query(others, &[]).unwrap().is_empty());
    assert_eq!(runtime.must(AddTodo::new("next")).id, "t2");
}

#[test]
fn leases_go_by_the_databases_clock() {
    let place = Place::new(Kind::Postgres);
    let stopped = "CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT to_timestamp(1000)'";
    place.postgres().batch_execute(stopped).unwrap();
    let mut runtime = Runtime::open(&place.url.replace("&application", ",pg_catalog&application")).unwrap();
    runtime.create_goal("g", CreateGoal::new()).unwrap();
    runtime.must(AddTodo::new("x"));
    assert_eq!(runtime.must(AcquireLease::new("t1", "ada")).expires_at, Some(1_000_000 + MINUTE));
}
