//! What in a checkout no commit would hold.

use std::io;

use super::todo::Worktree;
use crate::git::Git;

impl Worktree<'_> {
    /// Those of its files and folders that git ignores.
    pub(super) fn ignored(&self) -> io::Result<Vec<String>> {
        self.git().list(&["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"])
    }

    /// The paths at which git holds only the id of another repository's commit.
    fn links(&self) -> io::Result<Vec<String>> {
        let path = |entry: &String| Some(entry.strip_prefix("160000 ")?.split_once('\t')?.1.to_owned());
        Ok(self.git().list(&["ls-files", "--stage", "-z"])?.iter().filter_map(path).collect())
    }

    /// The repositories that were made within it, and are no submodules. One that the agent has added is taken out again.
    pub(super) fn nested_repositories(&self) -> io::Result<Vec<String>> {
        let declared = std::fs::read_to_string(self.own.folder.join(".gitmodules")).unwrap_or_default();
        for path in self.links()?.iter().filter(|path| !declared.contains(&format!("path = {path}"))) {
            if !self.git().says(&["rev-parse", "--verify", &format!("{}:{path}", self.all.branch)])? {
                self.git().run(&["update-index", "--force-remove", "--", path])?;
            }
        }
        let others = self.git().list(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(others.into_iter().filter(|path| path.ends_with('/')).collect())
    }

    /// Git looks at no file in a submodule that is not checked out.
    pub(super) fn changed_submodules(&self) -> io::Result<Vec<String>> {
        let is_changed = |path: &String| match &self.own.folder.join(path) {
            folder if folder.join(".git").exists() => {
                Git { folder, private: None, lock: None }.run(&["status", "--porcelain"]).is_ok_and(|it| !it.is_empty())
            }
            folder => folder.read_dir().is_ok_and(|mut inner| inner.next().is_some()),
        };
        Ok(self.links()?.into_iter().filter(is_changed).collect())
    }
}
