//! Writes a file so that it is either whole or untouched.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is where the disk is written")]

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A file with these bytes beside `file`, ready to take its place.
pub fn draft(file: &Path, bytes: impl AsRef<[u8]>) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    std::fs::create_dir_all(&folder)?;
    // Made as any other file is, where a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Ok(existing) = file.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes.as_ref())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Puts back what a file held, or removes one that was new.
pub fn restore(file: &Path, before: Option<&[u8]>) -> io::Result<()> {
    match before {
        Some(bytes) => draft(file, bytes)?.persist(file).map(drop).map_err(|it| it.error),
        None => std::fs::remove_file(file),
    }
}
