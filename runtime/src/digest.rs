//! Digests, and the identifiers that follow from them.

use sha2::{Digest, Sha256};

/// SHA-256 in hex. Each part is led by its length, so that no text can move from one to the next.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    base16ct::lower::encode_string(&hash.finalize())
}

/// An identifier of 128 bits that follows from `parts`.
pub(crate) fn derived_id(parts: &[&str]) -> String {
    digest(parts)[..32].to_owned()
}

pub(crate) fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
