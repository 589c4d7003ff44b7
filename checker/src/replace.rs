//! Writes a file so that it is either whole or untouched.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is where the disk is written")]

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A file with this text beside `file`, ready to take its place.
pub fn draft(file: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    std::fs::create_dir_all(&folder)?;
    // Made as any other file is, where a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Ok(existing) = file.metadata() {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
