//! The lock that marks an attempt at a turn as live. The system frees it once the attempt's process has
//! ended, and with it the host's process group.
//!
//! Each lock file holds a random token, which the turn records. Whoever holds a file with that token
//! knows that the last attempt is over. Any other token, as on another machine, proves nothing.
//!
//! After the token comes the host's result, so that others on this machine have it if this attempt cannot commit it.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{Access, access};
use rustix::process::geteuid;

use crate::digest::random_id;
use crate::domain::result::Finished;
use crate::{Error, Result, files};

pub(crate) struct Locks {
    pub folder: PathBuf,
    pub patience: Duration,
}

/// For a store that has no folder on this machine. Processes may differ on `TMPDIR`, so that is the last resort.
impl Default for Locks {
    fn default() -> Self {
        let shared = access("/tmp", Access::WRITE_OK).map_or_else(|_| std::env::temp_dir(), |()| "/tmp".into());
        Self { folder: shared.join(format!("vocable-{}", geteuid().as_raw())), patience: Duration::from_secs(5) }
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

    /// The result in the lock file that has this token, with the providers of its attempt. It takes no lock.
    pub fn result(&self, name: &str, token: &str) -> Option<(Finished, Vec<String>)> {
        let bytes = std::fs::read(self.folder.join(name)).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        serde_json::from_str(text.strip_prefix(token)?.lines().nth(1)?).ok()
    }

    fn try_take(&self, name: &str, patience: Duration) -> io::Result<Option<Lock>> {
        files::private_folder(&self.folder)?;
        if self.folder.symlink_metadata()?.uid() != geteuid().as_raw() {
            return Err(io::Error::other("the folder belongs to another user"));
        }
        let path = self.folder.join(name);
        for _ in 0..100 {
            let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
            if !files::lock(&file, patience)? {
                break;
            }
            // The attempt that was waited for may have removed it.
            if file.metadata()?.nlink() > 0 {
                let mut token = BufReader::new(&file).lines().next().transpose()?.unwrap_or_default();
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
    /// It is only a second chance, so a failure is no fault.
    pub fn keep(&self, result: &Finished, providers: &[String]) {
        let line = format!("\n{}\n", serde_json::json!([result, providers]));
        let _ = self.file.write_all_at(line.as_bytes(), self.token.len() as u64);
    }

    /// For when no turn is left to take over. A file that stays behind does no harm.
    pub fn remove(self) {
        let _ = std::fs::remove_file(self.path);
    }
}
