//! Opens connections, with the few defaults that differ from libpq's own, and keeps credentials out of its errors.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use super::libpq::{self, Connection, Fault};
use crate::agent::StoreFault;
use crate::agent::StoreOutcome::{self, Unavailable};
use crate::store::{LOCK_PATIENCE, bad_url};
use crate::{Error, Result};

const CONNECT_SECONDS: u64 = 10;
/// Where Linux distributions have `psql` look for a socket. libpq's own default is `/tmp`.
const SOCKETS: &str = "/var/run/postgresql";

pub(super) struct Settings {
    options: HashMap<String, String>,
    patience: Duration,
}

impl Settings {
    pub fn parse(url: &str) -> Result<Self> {
        let given =
            libpq::parse(url).ok_or_else(|| bad_url("the PostgreSQL URL is malformed, or has an unknown option"))?;
        let setting =
            |key: &str| given.get(key).cloned().or_else(|| std::env::var(format!("PG{}", key.to_uppercase())).ok());
        let mut options = given.clone();
        let mut set = |key: &str, value: &str| drop(options.insert(key.to_owned(), value.to_owned()));
        set("client_encoding", "UTF8");
        set("connect_timeout", &setting("connect_timeout").unwrap_or(CONNECT_SECONDS.to_string()));
        if ["host", "hostaddr", "service"].into_iter().all(|key| setting(key).is_none()) && Path::new(SOCKETS).is_dir()
        {
            set("host", &format!("{SOCKETS},/tmp"));
        }
        // The OpenSSL that is built in does not know where this system keeps its roots. libpq refuses any weaker mode.
        if setting("sslrootcert").is_some_and(|it| it == "system")
            && setting("sslmode").is_none_or(|it| it == "verify-full")
            && let Some(roots) = openssl_probe::probe().cert_file
        {
            set("sslmode", "verify-full");
            set("sslrootcert", &roots.to_string_lossy());
        }
        let seconds = options["connect_timeout"].parse().ok().filter(|it| *it > 0).unwrap_or(CONNECT_SECONDS);
        Ok(Self { options, patience: LOCK_PATIENCE.saturating_add(Duration::from_secs(seconds)) })
    }

    pub fn connect(&self) -> Result<Connection> {
        Connection::open(&self.options, self.patience).map_err(|fault| match fault {
            // libpq gives no code here. It tries the network only with options that are sound.
            Fault::Connection(said) => {
                let has = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
                match () {
                    () if has(&["authentication failed", "no password supplied", "pg_hba.conf", "role \""]) => {
                        Error::store(
                            Unavailable,
                            StoreFault::StoreDenied,
                            format!("PostgreSQL refused: {}", censored(&said)),
                        )
                    }
                    () if has(&["connection to server", "could not translate"]) => {
                        error(Unavailable)(Fault::Connection(said))
                    }
                    () => bad_url(format!("a setting for PostgreSQL is wrong: {}", censored(&said))),
                }
            }
            other => error(Unavailable)(other),
        })
    }
}

/// Without the address, and without all that is quoted. A slip in the URL can put the password in any of those.
fn censored(said: &str) -> String {
    let reasons = said.lines().filter(|line| !line.starts_with('\t')).map(|line| {
        let address = line.split_once(" failed: ").filter(|_| line.starts_with("connection to server"));
        let reason = address.map_or(line, |(_, reason)| reason);
        let marks = ['"', '«', '»', '„', '“', '”'];
        match (reason.split_once(marks), reason.rsplit_once(marks)) {
            (Some((before, _)), Some((_, after))) => format!("{before}…{after}"),
            _ => reason.to_owned(),
        }
    });
    let mut reasons: Vec<String> = reasons.collect();
    reasons.dedup();
    reasons.join("; ")
}

pub(super) fn error(outcome: StoreOutcome) -> impl Fn(Fault) -> Error {
    move |fault| {
        let unreachable =
            |why: &str| Error::store(outcome, StoreFault::StoreUnreachable, format!("cannot reach PostgreSQL: {why}"));
        let (code, said) = match fault {
            Fault::Connection(said) => return unreachable(&censored(&said)),
            Fault::Silence => return unreachable("it does not answer"),
            Fault::Server(code, said) => (code, said),
        };
        let fault = match code.as_str() {
            "XX001" | "XX002" | "42P01" | "3F000" => return Error::corrupt(format!("PostgreSQL says: {said}")),
            "42501" => StoreFault::StoreDenied,
            "25006" => StoreFault::StoreReadOnly,
            "53100" => StoreFault::StoreFull,
            "55P03" => StoreFault::StoreLocked,
            _ if ["08", "53", "57"].iter().any(|class| code.starts_with(class)) => StoreFault::StoreUnreachable,
            _ => StoreFault::StoreError,
        };
        Error::store(outcome, fault, format!("PostgreSQL refused: {said}"))
    }
}
