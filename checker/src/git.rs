//! Asks git about a repository. Every command here only reads, and leaves even the index as it is.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "git is a process, and its folder is on disk")]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use sha1::Sha1;
use sha2::{Digest, Sha256};

pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
}

/// One file of a commit.
pub struct Entry {
    /// From the top, with `/`.
    pub path: String,
    pub kind: Kind,
    pub object: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Link,
    Submodule,
}

/// Whether `content` is that of the object with this name.
pub fn is_blob(object: &str, content: &[u8]) -> bool {
    fn name<D: Digest>(content: &[u8]) -> String {
        let header = format!("blob {}\0", content.len());
        base16ct::lower::encode_string(&D::new().chain_update(header).chain_update(content).finalize())
    }
    // A repository uses one or the other.
    object == if object.len() == 2 * Sha1::output_size() { name::<Sha1>(content) } else { name::<Sha256>(content) }
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find(|it| it.join(".git").exists()).map(|top| Self { top: top.to_owned() })
    }

    /// The way from the top to `folder`, which ends in `/` unless it is empty.
    pub fn prefix(&self, folder: &Path) -> String {
        folder.strip_prefix(&self.top).into_iter().flatten().map(|part| format!("{}/", part.display())).collect()
    }

    /// The tracked files in `folder`, by their paths from it.
    pub fn tracked(&self, folder: &Path) -> io::Result<Vec<String>> {
        records(git(folder).args(["ls-files", "-z", "--cached", "--recurse-submodules"]))
    }

    /// Below `folder`, the submodules that are not checked out, and the files that a sparse checkout leaves out.
    pub fn left_out(&self, folder: &Path) -> io::Result<[Vec<String>; 2]> {
        let (mut submodules, mut skipped) = (Vec::new(), Vec::new());
        // Each is a tag, a mode, an object, a stage and a path.
        for record in records(git(folder).args(["ls-files", "-z", "-t", "--stage", "--recurse-submodules"]))? {
            match record.split_once('\t') {
                Some((head, path)) if head.contains(" 160000 ") => submodules.push(path.to_owned()),
                Some((head, path)) if head.starts_with('S') => skipped.push(path.to_owned()),
                _ => {}
            }
        }
        Ok([submodules, skipped])
    }

    /// The files that may differ from those of `commit`, with the untracked ones that are not ignored.
    pub fn touched(&self, commit: &str) -> io::Result<Vec<String>> {
        // Unlike `diff`, this never refreshes the index.
        let changed = records(git(&self.top).args(["diff-index", "-z", "--name-only", "--no-renames", commit, "--"]))?;
        let new = records(git(&self.top).args(["ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"]))?;
        Ok([changed, new].concat())
    }

    pub fn is_shallow(&self) -> io::Result<bool> {
        Ok(text(git(&self.top).args(["rev-parse", "--is-shallow-repository"]))?.trim() == "true")
    }

    /// The commit that `name` stands for, if any.
    pub fn commit(&self, name: &str) -> Option<String> {
        let name = format!("{name}^{{commit}}");
        let found = text(git(&self.top).args(["rev-parse", "--verify", "--end-of-options", &name])).ok()?;
        // A name such as `^main` is accepted, and stands for all but a commit.
        Some(found.trim().to_owned()).filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }

    /// Where the histories of `commit` and `HEAD` meet, if they do.
    pub fn merge_base(&self, commit: &str) -> Option<String> {
        Some(text(git(&self.top).args(["merge-base", commit, "HEAD"])).ok()?.trim().to_owned())
    }

    pub fn entries(&self, commit: &str) -> io::Result<Vec<Entry>> {
        let entry = |record: &String| {
            let (header, path) = record.split_once('\t')?;
            let kind = match header.split(' ').next()? {
                "120000" => Kind::Link,
                "160000" => Kind::Submodule,
                _ => Kind::File,
            };
            Some(Entry { path: path.to_owned(), kind, object: header.rsplit(' ').next()?.to_owned() })
        };
        Ok(records(git(&self.top).args(["ls-tree", "-z", "-r", commit]))?.iter().filter_map(entry).collect())
    }
}

/// Reads files from git's objects, through one process that starts when the first is asked for.
pub struct Blobs {
    top: PathBuf,
    batch: Mutex<Option<Batch>>,
}

struct Batch {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn of(repository: &Repository) -> Self {
        Self { top: repository.top.clone(), batch: Mutex::default() }
    }

    /// The outer error is git's, and the inner one is what `admit` says of the object's size.
    pub fn read(&self, object: &str, admit: fn(u64) -> io::Result<()>) -> io::Result<io::Result<Vec<u8>>> {
        let mut batch = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let Batch { input, output, .. } = match &mut *batch {
            Some(running) => running,
            none => none.insert(Batch::start(&self.top)?),
        };
        input.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
        let size: u64 = size.ok_or_else(|| io::Error::other("the object is missing"))?;
        let (mut content, mut bytes, verdict) = (output.by_ref().take(size), Vec::new(), admit(size));
        match verdict {
            Ok(()) => io::copy(&mut content, &mut bytes)?,
            Err(_) => io::copy(&mut content, &mut io::sink())?,
        };
        output.read_exact(&mut [0])?;
        Ok(verdict.map(|()| bytes))
    }
}

impl Batch {
    fn start(top: &Path) -> io::Result<Self> {
        let mut command = git(top);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Self { child, input, output: BufReader::new(output) })
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook is given these for its own folder, and they would mislead in any other.
    command.current_dir(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}

fn text(command: &mut Command) -> io::Result<String> {
    let output = command.output().map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(io::Error::other(
            String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" "),
        )),
    }
}

fn records(command: &mut Command) -> io::Result<Vec<String>> {
    Ok(text(command)?.split_terminator('\0').map(str::to_owned).collect())
}
