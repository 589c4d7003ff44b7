//! A PostgreSQL server that one test has to itself, to configure, restart and stop.

use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;
use vocable_runtime_tests::place::setting;

use crate::*;

pub struct Cluster {
    /// Its data, its socket, and the certificates that `new` makes.
    pub folder: TempDir,
    pub port: u16,
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Each server's certificate names `localhost` and not its address, so that modes can be told apart.
const CERTIFICATES: &str = r#"
    key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
    new() { name=$1; shift; openssl req -x509 $key -days 2 -keyout $name.key -out $name.crt "$@"; }
    signed='-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE'
    new ca -subj /CN=ca; new stranger -subj /CN=stranger; new own -subj /CN=localhost
    new server -subj /CN=localhost $signed -addext subjectAltName=DNS:localhost; new client -subj /CN=carded $signed
    openssl req -new $key -keyout v1.key -subj /CN=localhost | openssl x509 -req -CA ca.crt -CAkey ca.key -days 2 -out v1.crt"#;

/// The user `ada` needs no password.
const ACCESS: &str = "local all all trust
    hostnossl all plain 127.0.0.1/32 trust
    hostssl all carded 127.0.0.1/32 cert
    host all guarded 127.0.0.1/32 scram-sha-256
    host all ada 127.0.0.1/32 trust";

impl Cluster {
    pub fn new() -> Self {
        let cluster = Self { folder: tempfile::tempdir().unwrap(), port: free_port() };
        std::fs::set_permissions(&cluster.folder, std::fs::Permissions::from_mode(0o777)).unwrap();
        cluster.script(&format!(
            "initdb --username ada --encoding UTF8 --locale C --no-sync; echo '{ACCESS}' > data/pg_hba.conf; {CERTIFICATES}
            echo \"port = {}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = '$PWD'\nssl_ca_file = '../ca.crt'\" >> data/postgresql.conf
            chown --reference data server.key own.key v1.key",
            cluster.port
        ));
        cluster.restart(None);
        cluster.sql("CREATE USER plain SUPERUSER; CREATE USER carded SUPERUSER; CREATE USER guarded SUPERUSER PASSWORD 'hunter2'");
        cluster
    }

    /// The start of a script that manages this server.
    pub fn preamble(&self) -> String {
        format!(
            "cd '{}'; export PGDATA=$PWD/data PATH='{}':$PATH;",
            self.folder.path().display(),
            setting("VOCABLE_TEST_PROGRAMS")
        )
    }

    #[track_caller]
    pub fn script(&self, script: &str) -> String {
        clients::succeeds(Command::new("sh").args(["-ec", &format!("{} {script}", self.preamble())]))
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> String {
        self.script(&format!("psql -XAt {} -c {}", self.url("ada"), shlex::try_quote(sql).unwrap())).trim().to_owned()
    }

    /// With TLS under that certificate, or with none.
    pub fn restart(&self, certificate: Option<&str>) {
        let tls = certificate.map_or("ssl=off".to_owned(), |it| {
            format!("ssl=on -c ssl_cert_file=../{it}.crt -c ssl_key_file=../{it}.key")
        });
        self.script(&format!("pg_ctl restart --wait --log log --options '-c {tls}' || {{ cat log; false; }}"));
    }

    pub fn url(&self, user: &str) -> String {
        format!("postgres://{user}@127.0.0.1:{}/postgres", self.port)
    }

    /// A shell whose store is on this server, with the goal `g` and one todo.
    pub fn shell(&self) -> Shell {
        let mut shell = Shell(Place::new(Kind::Sqlite));
        shell.0.url = self.url("ada");
        shell.ok("goal create g");
        shell.ok("todo add g a");
        shell
    }

    /// Signals the server and each of its backends.
    pub fn signal(&self, signal: &str) -> String {
        let backends = "$(grep -ls \"^PPid:.$pid$\" /proc/[0-9]*/status | cut -d/ -f3)";
        format!(
            "({} pid=$(head -n 1 data/postmaster.pid); kill -{signal} $pid; kill -{signal} {backends} || :)",
            self.preamble()
        )
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = Command::new("sh")
            .args(["-c", &format!("{}; {} pg_ctl stop -s -m immediate", self.signal("CONT"), self.preamble())])
            .status();
    }
}
