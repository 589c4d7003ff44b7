//! What no command shows: which files a session parses again, and a commit read as files.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "these tests set up real folders and repositories"
)]

mod session;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use vocable_ir::Files;

use crate::files::Disk;

struct Folder(TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("café project ").unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn root(&self) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.root().join(path).parent().unwrap()).unwrap();
        std::fs::write(self.root().join(path), text).unwrap();
    }

    fn disk(&self) -> Arc<dyn Files> {
        Arc::new(Disk::new(self.root()))
    }

    fn git(&self, arguments: &str) {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments.split(' '));
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.root()).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn commit(&self) {
        ["init", "add --all", "commit --message Change"].into_iter().for_each(|it| self.git(it));
    }
}
