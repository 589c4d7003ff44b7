//! The lock that marks an attempt at a turn as live. The system frees it once the attempt's process
//! and its host have both ended.
//!
//! Each lock file holds a random token, which the turn records. Whoever holds a file with that token
//! knows that the last attempt is over. Any other token, as on another machine, proves nothing.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::geteuid;

use crate::digest::random_id;
use crate::{Error, Result, files};

pub(crate) struct Locks {
    pub folder: PathBuf,
    pub patience: Duration,
}

impl Default for Locks {
    fn default() -> Self {
        Self {
            folder: std::env::temp_dir().join(format!("vocable-{}", geteuid().as_raw())),
            patience: Duration::from_secs(5),
        }
    }
}

pub(crate) struct Lock {
    pub file: File,
    pub token: String,
    path: PathBuf,
}

impl Locks {
    /// `None` if another attempt still has it after `patience`.
    pub fn take(&self, name: &str, patience: Duration) -> Result<Option<Lock>> {
        self.try_take(name, patience).map_err(|cause| Error::local_file(self.folder.display(), cause))
    }

    fn try_take(&self, name: &str, patience: Duration) -> io::Result<Option<Lock>> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        if self.folder.symlink_metadata()?.uid() != geteuid().as_raw() {
            return Err(io::Error::other("the folder belongs to another user"));
        }
        let path = self.folder.join(name);
        for _ in 0..100 {
            let mut file = OpenOptions::new().read(true).append(true).create(true).open(&path)?;
            if !files::lock(&file, patience)? {
                break;
            }
            // The attempt that was waited for may have removed it.
            if file.metadata()?.nlink() > 0 {
                let mut token = io::read_to_string(&file)?;
                if token.is_empty() {
                    token = random_id();
                    file.write_all(token.as_bytes())?;
                }
                return Ok(Some(Lock { file, token, path }));
            }
        }
        Ok(None)
    }
}

impl Lock {
    /// For when no turn is left to take over. A file that stays behind does no harm.
    pub fn remove(self) {
        let _ = std::fs::remove_file(self.path);
    }
}
