//! Reads a `postgres://` URL, and gives `sslmode` and `sslrootcert` the meaning that they have in libpq.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::config::SslMode;
use postgres::{Client, Config};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::Result;
use crate::store::bad_url;

/// How long a server may stay silent, unless the URL says otherwise.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Settings {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Settings {
    pub fn parse(url: &str) -> Result<Self> {
        // The driver knows neither `sslrootcert` nor the modes that verify, so they are taken out.
        let after_user = url.find('@').unwrap_or(0);
        let (start, query) = url.split_at(url[after_user..].find('?').map_or(url.len(), |at| after_user + at));
        let (mut mode, mut root_file, mut others) = ("prefer", None, Vec::new());
        for pair in query.trim_start_matches('?').split('&') {
            match pair.split_once('=') {
                Some(("sslmode", value)) => mode = value,
                Some(("sslrootcert", value)) => root_file = Some(percent_decode_str(value).decode_utf8_lossy()),
                _ => others.push(pair),
            }
        }
        let mut config: Config = (format!("{start}?{}", others.join("&")).parse())
            .map_err(|_| bad_url("the PostgreSQL URL is malformed, or has an option that is not supported"))?;
        config.ssl_mode(match mode {
            "disable" => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => return Err(bad_url("the PostgreSQL URL has an unknown `sslmode`")),
        });
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        config.connect_timeout(config.get_connect_timeout().copied().unwrap_or(PATIENCE));
        config.tcp_user_timeout(config.get_tcp_user_timeout().copied().unwrap_or(3 * PATIENCE));
        config.keepalives_idle(config.get_keepalives_idle().min(PATIENCE));

        let roots =
            (mode.starts_with("verify") || root_file.is_some()).then(|| roots(root_file.as_deref())).transpose()?;
        // Anyone can get a certificate from a public authority, so there the name must be checked.
        let checks_name = mode == "verify-full" || root_file.is_none_or(|file| file == "system");
        let provider = aws_lc_rs::default_provider();
        let verifier = Verifier { roots, checks_name, algorithms: provider.signature_verification_algorithms };
        let tls = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()
            .expect("the provider has the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        Ok(Self { config, tls: MakeRustlsConnect::new(tls) })
    }

    /// `None` if the server stays silent. The driver's own timeout ends before the handshake.
    pub fn connect(&self) -> Option<Result<Client, postgres::Error>> {
        let (config, tls, (sender, receiver)) = (self.config.clone(), self.tls.clone(), mpsc::channel());
        let patience = *config.get_connect_timeout()? * (config.get_hosts().len() as u32 + 1);
        std::thread::spawn(move || drop(sender.send(config.connect(tls))));
        receiver.recv_timeout(patience).ok()
    }
}

fn roots(file: Option<&str>) -> Result<RootCertStore> {
    let certificates = match file {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|cause| bad_url(format!("cannot read the file that `sslrootcert` names: {cause}")))?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    Ok(roots)
}

#[derive(Debug)]
struct Verifier {
    /// `None` where the URL asks for encryption alone.
    roots: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let certificate = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&certificate, roots, intermediates, now, self.algorithms.all)?;
            if self.checks_name {
                verify_server_name(&certificate, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
