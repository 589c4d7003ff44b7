//! PostgreSQL agrees with libpq: each connection is made by the command and by `psql`.

use vocable_runtime_tests::place::setting;

use crate::cluster::{Cluster, free_port};
use crate::*;

/// Has the server note in a table how each commit's connection was set, whoever makes it.
const WITNESS: &str = "CREATE TABLE seen AS SELECT true AS ssl, '' AS sync WHERE false;
    CREATE VIEW own AS SELECT ssl, current_setting('synchronous_commit') FROM pg_stat_ssl WHERE pid = pg_backend_pid();
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen TABLE own; RETURN NEW; END';
    CREATE TRIGGER note AFTER INSERT ON vocable_commits FOR EACH ROW EXECUTE FUNCTION note()";

fn witnessed() -> (Cluster, Shell) {
    let cluster = Cluster::new();
    let shell = cluster.shell();
    cluster.sql(WITNESS);
    (cluster, shell)
}

/// Whether the program's connection is encrypted, or `None` if it makes none. `setup` runs first, in a new home folder.
fn encrypts(cluster: &Cluster, shell: &Shell, setup: &str, program: &str) -> Option<bool> {
    let (home, mut script) = (tempfile::tempdir().unwrap(), shell.program("sh"));
    script.env("HOME", home.path()).env("PORT", cluster.port.to_string());
    let output =
        Output::of(script.args(["-ec", &format!("{} mkdir ~/.postgresql; {setup}\n{program}", cluster.preamble())]));
    assert!(!output.stderr.contains("hunter"), "{}", output.stderr);
    let seen = cluster.sql("WITH last AS (DELETE FROM seen RETURNING ssl) TABLE last");
    assert_eq!(output.status == 0, !seen.is_empty(), "{}", output.stderr);
    (output.status == 0).then_some(seen == "t")
}

#[test]
fn a_connection_is_made_and_encrypted_just_when_psql_would() {
    let (cluster, shell) = witnessed();
    let (refused, plain, encrypted) = (None, Some(false), Some(true));
    let root = "cp ca.crt ~/.postgresql/root.crt";
    let card = "cp client.crt ~/.postgresql/postgresql.crt; cp client.key ~/.postgresql/postgresql.key";
    let cases = [
        (None, "", "ada@localhost:$PORT/postgres", plain),
        (None, "export PGSSLMODE=verify-full", "ada@localhost:$PORT/postgres", refused),
        (None, "export PGSSLMODE=require", "ada@localhost:$PORT/postgres", refused),
        (None, "", "localhost:$PORT/postgres?sslmode=require&user=ada&application_name=a@b", refused),
        (None, "", "localhost:$PORT/postgres?user=ada&application_name=a@b", plain),
        (None, "", "/postgres?host=$PWD&port=$PORT&user=ada&sslmode=require", plain),
        (None, "export PGHOST=localhost PGPORT=$PORT PGUSER=ada PGDATABASE=postgres", "", plain),
        (None, "", "guarded@localhost:$PORT/postgres", refused),
        (None, "export PGPASSWORD=hunter3", "guarded@localhost:$PORT/postgres", refused),
        (None, "export PGPASSWORD=hunter2", "guarded@localhost:$PORT/postgres", plain),
        (
            None,
            "echo '*:*:*:guarded:hunter2' > ~/.pgpass; chmod 600 ~/.pgpass",
            "guarded@localhost:$PORT/postgres",
            plain,
        ),
        (Some("server"), "", "ada@localhost:$PORT/postgres", encrypted),
        (Some("server"), "", "ada@localhost:$PORT/postgres?sslmode=disable", plain),
        (Some("server"), "", "ada@localhost:$PORT/postgres?sslmode=allow", plain),
        (Some("server"), "", "plain@localhost:$PORT/postgres", plain),
        (Some("server"), "", "ada@localhost:$PORT/postgres?sslmode=verify-full", refused),
        (Some("server"), root, "ada@localhost:$PORT/postgres?sslmode=verify-full", encrypted),
        (Some("server"), root, "ada@127.0.0.1:$PORT/postgres?sslmode=verify-full", refused),
        (Some("server"), root, "ada@127.0.0.1:$PORT/postgres?sslmode=verify-ca", encrypted),
        (
            Some("server"),
            "cp stranger.crt ~/.postgresql/root.crt",
            "ada@localhost:$PORT/postgres?sslmode=require",
            refused,
        ),
        (
            Some("server"),
            "export PGSSLMODE=verify-full PGSSLROOTCERT=stranger.crt",
            "ada@localhost:$PORT/postgres",
            refused,
        ),
        (Some("server"), "", "carded@localhost:$PORT/postgres", refused),
        (Some("server"), card, "carded@localhost:$PORT/postgres", encrypted),
        (Some("server"), "", "carded@localhost:$PORT/postgres?sslcert=client.crt&sslkey=client.key", encrypted),
        (Some("v1"), "", "ada@localhost:$PORT/postgres", encrypted),
        (Some("v1"), root, "ada@localhost:$PORT/postgres?sslmode=verify-full", encrypted),
        (Some("own"), "", "ada@localhost:$PORT/postgres?sslmode=verify-ca&sslrootcert=own.crt", encrypted),
        (Some("own"), root, "ada@localhost:$PORT/postgres?sslmode=verify-ca", refused),
    ];
    for cases in cases.chunk_by(|a, b| a.0 == b.0) {
        cluster.restart(cases[0].0);
        for (_, setup, url, expected) in cases {
            let programs = [
                format!("vocable-runtime --store \"postgres://{url}\" todo add g x"),
                format!("psql -Xw \"postgres://{url}\" -c 'INSERT INTO seen TABLE own'"),
            ];
            assert_eq!(programs.map(|it| encrypts(&cluster, &shell, setup, &it)), [*expected; 2], "{setup} {url}");
        }
    }
}

/// `psql` knows this setting only from version 16 on, so the expected values are those of libpq's manual.
#[test]
fn the_systems_roots_always_mean_a_full_check() {
    let (cluster, shell) = witnessed();
    let trusted = "export SSL_CERT_FILE=$PWD/ca.crt";
    let cases = [
        (None, trusted, "localhost", "", None),
        (Some("server"), "", "localhost", "", None),
        (Some("server"), trusted, "127.0.0.1", "", None),
        (Some("server"), trusted, "localhost", "&sslmode=require", None),
        (Some("server"), trusted, "localhost", "", Some(true)),
    ];
    for (certificate, setup, host, mode, expected) in cases {
        cluster.restart(certificate);
        let program = format!(
            "vocable-runtime --store \"postgres://ada@{host}:$PORT/postgres?sslrootcert=system{mode}\" todo add g x"
        );
        assert_eq!(encrypts(&cluster, &shell, setup, &program), expected, "{setup} {host} {mode}");
    }
}

#[test]
fn behind_a_pooler_no_setting_leaks_and_every_commit_is_synchronous() {
    let ((cluster, mut shell), port) = (witnessed(), free_port());
    cluster.sql("ALTER DATABASE postgres SET synchronous_commit = off");
    let settings = format!(
        "[databases]\npostgres = host=127.0.0.1 port={} user=ada\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}
unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\nserver_reset_query_always = 0\n",
        cluster.port
    );
    std::fs::write(cluster.folder.path().join("pooler.ini"), settings).unwrap();
    let mut pooler = Command::new(format!("{}/pgbouncer", setting("VOCABLE_TEST_PROGRAMS")));
    let _pooler = Running(pooler.arg(cluster.folder.path().join("pooler.ini")).stderr(Stdio::null()).spawn().unwrap());
    wait_for(|| std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    shell.0.url = format!("postgres://ada@127.0.0.1:{port}/postgres");

    let psql = |sql: &str| format!("{} psql -XAtq {} -c \"{sql}\"", cluster.preamble(), shell.0.url);
    let show = psql("SELECT name, setting FROM pg_settings WHERE name !~ 'application_name|plpgsql' ORDER BY 1");
    let before = cluster.script(&show);
    // The host takes the one session in between two commits, and puts its settings back.
    shell.write("host", &format!("({show}) > during; {}", psql("RESET ALL")));
    shell.looped(0, "--agent ada -- sh host");
    assert_eq!((shell.lines("during").join("\n") + "\n", cluster.script(&show)), (before.clone(), before));
    assert_eq!(cluster.sql("SELECT DISTINCT sync FROM seen"), "on");
}

#[test]
fn the_store_is_in_the_first_schema_of_the_search_path_even_if_a_later_one_has_a_store() {
    let (public, mut tenant) = (Shell(Place::new(Kind::Postgres)), Shell(Place::new(Kind::Postgres)));
    public.ok("goal create theirs");
    let schema = public.0.url.rsplit('=').next().unwrap();
    tenant.0.url = tenant.0.url.replace("&application", &format!(",{schema}&application"));
    assert!(tenant.exits(1, "goal list")["message"].as_str().unwrap().contains(&format!("but {schema} has one")));
    tenant.ok("goal create ours");
    assert_eq!([public, tenant].map(|it| it.ok("goal list")["goals"].take()), [json!(["theirs"]), json!(["ours"])]);
}
