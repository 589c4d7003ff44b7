//! What is particular to PostgreSQL: connections, credentials and TLS.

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
fn tls_is_as_the_url_asks() {
    let (place, folder) = (Place::new(Kind::Postgres), setting("VOCABLE_TEST_CERTIFICATES"));
    let is_encrypted = |host: &str, options: &str| {
        let name = OperationId::random();
        let url = format!(
            "{}&application_name={}&{}",
            place.url.replace("127.0.0.1", host),
            name.as_str(),
            options.replace('$', &folder)
        );
        let _runtime = Runtime::open(&url).ok()?;
        let query = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1";
        Some(place.postgres().query_one(query, &[&name.as_str()]).unwrap().get::<_, bool>(0))
    };
    let cases = [
        ("127.0.0.1", "sslmode=disable", Some(false)),
        ("127.0.0.1", "", Some(true)),
        ("127.0.0.1", "sslmode=require", Some(true)),
        ("127.0.0.1", "sslmode=require&sslrootcert=$/stranger.crt", None),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=$/ca.crt", Some(true)),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=$/ca.crt", None),
        ("localhost", "sslmode=verify-full&sslrootcert=$/ca.crt", Some(true)),
        ("localhost", "sslmode=verify-full&sslrootcert=$/stranger.crt", None),
        ("localhost", "sslmode=verify-full", None),
    ];
    for (host, options, expected) in cases {
        assert_eq!(is_encrypted(host, options), expected, "{host} {options}");
    }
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
