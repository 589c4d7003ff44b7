//! A folder of JSON Lines, for backup and inspection.
//!
//! `GOAL.jsonl` has a commit a line, and `GOAL.head` says how many of its lines are committed.
//! Replacing the head is what commits. So a torn write past it is harmless, a log that falls short of
//! it is known to be truncated, and a reader needs no lock.

use std::collections::HashMap;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{BufRead, BufReader, ErrorKind, Seek, SeekFrom};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{AuthorityStore, Checkpoint, Commit, FORMAT, LOCK_PATIENCE, Revision, StoreId, check_format, io_error};
use crate::agent::StoreFault;
use crate::agent::StoreOutcome::{Ambiguous, Failed, Unavailable};
use crate::digest::random_id;
use crate::{Error, OperationId, Result, files};

const STAMP: &str = "store.json";

pub(super) struct Files {
    folder: PathBuf,
    identity: StoreId,
    logs: HashMap<String, Lines>,
}

/// As much of a log as has been read.
#[derive(Default)]
struct Lines {
    commits: Vec<Commit>,
    positions: HashMap<OperationId, usize>,
    bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    revision: i64,
    operation: String,
    parent: String,
    digest: String,
    #[serde(borrow)]
    body: &'a RawValue,
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parse = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|cause| damaged(path, 1, &cause));
    files::read(path).map_err(io_error(Unavailable, path))?.map(parse).transpose()
}

fn damaged(path: &Path, line: usize, cause: &serde_json::Error) -> Error {
    let place = format!("{}:{line}", path.display());
    match cause.is_eof() {
        true => Error::truncated(format!("{place}: the file ends too soon")),
        false => Error::corrupt(format!("{place}: the line is damaged at column {}", cause.column())),
    }
}

/// Writes the file unless there is one.
fn create(path: &Path, content: &Value, mode: u32) -> Result<()> {
    let draft = files::written(path, &format!("{content}\n"), mode);
    draft.and_then(|draft| files::publish(draft.into_temp_path(), path)).map_err(io_error(Failed, path))
}

/// The format and the identity of the store in the folder, if there is one.
fn stamp(folder: &Path) -> Result<Option<(i64, StoreId)>> {
    let path = folder.join(STAMP);
    let Some(stamp) = read_json::<Value>(&path)? else { return Ok(None) };
    let lacks = |key| Error::corrupt(format!("{} has no `{key}`", path.display()));
    let format = stamp["format"].as_i64().ok_or_else(|| lacks("format"))?;
    check_format(format, folder.display())?;
    Ok(Some((format, StoreId(stamp["identity"].as_str().ok_or_else(|| lacks("identity"))?.to_owned()))))
}

impl Files {
    pub fn open(folder: PathBuf, may_create: bool) -> Result<Self> {
        if may_create && stamp(&folder)?.is_none() {
            files::private_folder(&folder).map_err(io_error(Failed, &folder))?;
            create(&folder.join(STAMP), &json!({ "format": FORMAT, "identity": random_id() }), files::PRIVATE)?;
        }
        let (_, identity) = stamp(&folder)?.ok_or_else(|| super::missing(folder.display()))?;
        Ok(Self { folder, identity, logs: HashMap::new() })
    }

    /// Fails unless the folder still holds the store that was opened.
    fn format(&self) -> Result<i64> {
        let own = stamp(&self.folder)?.filter(|(_, identity)| *identity == self.identity);
        own.map(|(format, _)| format).ok_or_else(|| Error::replaced(self.folder.display()))
    }

    /// The permissions for a new file, which are those of the stamp.
    fn mode(&self) -> std::io::Result<u32> {
        Ok(self.folder.join(STAMP).metadata()?.mode() & 0o777)
    }

    fn upgrade(&mut self) -> Result<()> {
        let (path, stamp) = (self.folder.join(STAMP), json!({ "format": FORMAT, "identity": self.identity.0 }));
        // Only a file's owner may change its permissions.
        let own = self.goals()?.into_iter().flat_map(|goal| self.paths(&goal)).chain([path.clone()]);
        own.for_each(|file| _ = files::make_private(&file));
        self.mode().and_then(|mode| files::replace(&path, &format!("{stamp}\n"), mode)).map_err(io_error(Failed, &path))
    }

    /// The log and the head. Capitals are escaped too, for file systems that ignore case.
    fn paths(&self, goal: &str) -> [PathBuf; 2] {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        let spelt = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        let name: String = goal.bytes().map(spelt).collect();
        ["jsonl", "head"].map(|extension| self.folder.join(format!("{name}.{extension}")))
    }

    /// The folder that has a file for each output, with its time and its text.
    fn outputs(&self, goal: &str) -> PathBuf {
        self.paths(goal)[0].with_extension("output")
    }

    /// Reads what has been committed since the last call.
    fn lines(&mut self, goal: &str) -> Result<&Lines> {
        let [log, head] = self.paths(goal);
        // The head is made first, so it is looked for last.
        let has_log = log.exists();
        let count: usize = match read_json(&head)? {
            Some(count) => count,
            None if has_log => return Err(Error::corrupt(format!("{} is missing", head.display()))),
            None => 0,
        };
        let lines = self.logs.entry(goal.to_owned()).or_default();
        if count < lines.commits.len() {
            *lines = Lines::default();
        }
        let short = |found| Error::truncated(format!("{} has {found} of its {count} commits", log.display()));
        if lines.commits.len() < count {
            let unavailable = io_error(Unavailable, &log);
            let file = File::open(&log)
                .map_err(|it| if it.kind() == ErrorKind::NotFound { short(0) } else { unavailable(it) });
            let mut reader = BufReader::new(file?);
            reader.seek(SeekFrom::Start(lines.bytes)).map_err(&unavailable)?;
            for position in lines.commits.len()..count {
                let mut bytes = Vec::new();
                reader.read_until(b'\n', &mut bytes).map_err(&unavailable)?;
                if !bytes.ends_with(b"\n") {
                    return Err(short(position));
                }
                let line: Line = serde_json::from_slice(&bytes).map_err(|cause| damaged(&log, position + 1, &cause))?;
                let (revision, operation) = (Revision(line.revision), OperationId::from(line.operation));
                lines.positions.insert(operation.clone(), position);
                let body = line.body.get().to_owned();
                lines.commits.push(Commit { revision, operation, parent: line.parent, digest: line.digest, body });
                lines.bytes += bytes.len() as u64;
            }
        }
        Ok(lines)
    }
}

fn line_of(commit: &Commit) -> serde_json::Result<String> {
    let Commit { revision, operation, parent, digest, body } = commit;
    let (operation, parent, digest) = (operation.as_str().to_owned(), parent.clone(), digest.clone());
    Ok(serde_json::to_string(&Line {
        revision: revision.0,
        operation,
        parent,
        digest,
        body: serde_json::from_str(body)?,
    })? + "\n")
}

impl AuthorityStore for Files {
    fn identity(&self) -> &StoreId {
        &self.identity
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        let (mut goals, unavailable) = (Vec::new(), io_error(Unavailable, &self.folder));
        for entry in self.folder.read_dir().map_err(&unavailable)? {
            let name = entry.map_err(&unavailable)?.file_name();
            let stem = name.to_str().and_then(|name| name.strip_suffix(".jsonl").or(name.strip_suffix(".head")));
            let Some(goal) = stem.map(|stem| percent_decode_str(stem).decode_utf8_lossy().into_owned()) else {
                continue;
            };
            // A damaged goal is listed, so that its error can be seen.
            if !goals.contains(&goal) && read_json(&self.paths(&goal)[1]) != Ok(Some(0)) {
                goals.push(goal);
            }
        }
        Ok(goals)
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        // Whoever loads a goal, as an audit does, wants what is on the disk.
        self.logs.remove(goal);
        Ok(None)
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], _checkpoint: Option<&Checkpoint>) -> Result<()> {
        let [log, head] = self.paths(goal);
        let failed = io_error(Failed, &log);
        if self.format()? < FORMAT {
            self.upgrade()?;
        }
        let mode = self.mode().map_err(&failed)?;
        if !log.exists() {
            create(&head, &json!(0), mode)?;
        }
        let file =
            OpenOptions::new().write(true).create(true).truncate(false).mode(mode).open(&log).map_err(&failed)?;
        if !files::lock(&file, LOCK_PATIENCE).map_err(&failed)? {
            return Err(Error::store(Failed, StoreFault::StoreLocked, format!("{} is locked", log.display())));
        }
        let lines = self.lines(goal)?;
        let (count, parent) = (lines.commits.len(), lines.commits.last().map_or("", |last| &last.digest));
        let follows = |first: &Commit| first.revision.0 == count as i64 + 1 && first.parent == parent;
        if !commits.first().is_none_or(follows) || commits.iter().any(|it| lines.positions.contains_key(&it.operation))
        {
            return Err(Error::conflict());
        }
        if file.metadata().map_err(&failed)?.len() < lines.bytes {
            return Err(Error::truncated(format!("{} has lost commits since it was read", log.display())));
        }
        let text: String =
            commits.iter().map(line_of).collect::<Result<_, _>>().map_err(|cause| failed(cause.into()))?;
        file.set_len(lines.bytes).map_err(&failed)?;
        file.write_all_at(text.as_bytes(), lines.bytes).and_then(|()| file.sync_all()).map_err(&failed)?;
        let draft = files::written(&head, &format!("{}\n", count + commits.len()), mode).map_err(&failed)?;
        draft
            .persist(&head)
            .map_err(|it| it.error)
            .and_then(|_| files::sync_folder(&head))
            .map_err(io_error(Ambiguous, &head))
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        let lines = self.lines(goal)?;
        Ok(lines.positions.get(operation).map(|position| lines.commits[*position].clone()))
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        self.format()?;
        Ok(self.lines(goal)?.commits.iter().skip((from.0 - 1).max(0) as usize).take(limit).cloned().collect())
    }

    fn keep_output(&mut self, goal: &str, name: &str, at: i64, text: &str) -> Result<()> {
        let path = self.outputs(goal).join(name);
        let keep = || {
            let mode = self.mode()?;
            // Whoever may read a file may search its folder.
            DirBuilder::new().recursive(true).mode(mode | (mode & 0o444) >> 2).create(files::folder(&path))?;
            files::replace(&path, &format!("{}\n", json!([at, text])), mode)
        };
        keep().map_err(io_error(Failed, &path))
    }

    fn output(&mut self, goal: &str, name: &str) -> Result<Option<String>> {
        Ok(read_json::<(i64, String)>(&self.outputs(goal).join(name))?.map(|(_, text)| text))
    }

    fn prune_outputs(&mut self, goal: &str, until: i64, is_dry: bool) -> Result<usize> {
        let (folder, mut count) = (self.outputs(goal), 0);
        let failed = io_error(Failed, &folder);
        for entry in folder.exists().then(|| folder.read_dir()).transpose().map_err(&failed)?.into_iter().flatten() {
            let path = entry.map_err(&failed)?.path();
            // A draft that a crash has left goes too.
            if read_json::<(i64, String)>(&path).ok().flatten().is_none_or(|(at, _)| at <= until) {
                (!is_dry).then(|| std::fs::remove_file(path)).transpose().map_err(&failed)?;
                count += 1;
            }
        }
        Ok(count)
    }
}
