//! Which conflicts of a checkout are still open. An agent need only edit files, since it may not be allowed to run git.
//!
//! A conflict that git cannot mark, as in a picture or a deleted file, gets a note beside it that has a marker.

use std::io;

use super::listed;
use super::todo::{Worktree, bases};
use crate::files;

/// The files that must be free of markers, with a NUL between them.
const WATCHED: &str = "vocable-conflicts";
const NOTE: &str = ".vocable-conflict";

/// One of the lines that our merge writes around a conflict. It names the other side by its commit.
fn is_marker(line: &[u8]) -> bool {
    let label = line[line.iter().take_while(|it| **it == line[0]).count()..].trim_ascii();
    line.starts_with(b"<<<<<<<") && label.starts_with(b"HEAD")
        || line.starts_with(b">>>>>>>") && label.get(..40).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
}

impl Worktree<'_> {
    /// Each side of each path that git has not merged, as the stage `2` or `3` and the path.
    fn sides(&self) -> io::Result<Vec<(char, String)>> {
        let side =
            |entry: &String| entry.split_once('\t').and_then(|(it, path)| Some((it.chars().last()?, path.to_owned())));
        Ok(self.git().list(&["ls-files", "--unmerged", "-z"])?.iter().filter_map(side).collect())
    }

    pub(super) fn is_mid_merge(&self) -> io::Result<bool> {
        self.sides().map(|sides| !sides.is_empty())
    }

    fn has_marker(&self, path: &str) -> bool {
        std::fs::read(self.own.folder.join(path)).is_ok_and(|text| text.split(|it| *it == b'\n').any(is_marker))
    }

    fn watched(&self) -> io::Result<Vec<String>> {
        let paths = files::read(&self.own.private.join(WATCHED))?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&paths).split_terminator('\0').map(str::to_owned).collect())
    }

    fn write_note(&self, path: &str, sides: &[(char, String)]) -> io::Result<()> {
        let (has, branch) = (|stage| sides.contains(&(stage, path.to_owned())), self.all.short_branch());
        let what = match (has('2'), has('3')) {
            (true, true) => format!("Both this todo and `{branch}` have changed it. The file is this todo's version."),
            (true, false) => format!("This todo has changed it, and `{branch}` has deleted or moved it."),
            (false, true) => {
                format!("This todo has deleted or moved it, and `{branch}` has changed it. The file is that version.")
            }
            (false, false) => format!("This todo and `{branch}` have moved it to different places."),
        };
        let note = self.own.folder.join(format!("{path}{NOTE}"));
        std::fs::create_dir_all(files::folder(&note))?;
        let task = "Make it as it should be, and then delete or empty this note.";
        std::fs::write(note, format!("<<<<<<< HEAD\nGit could not merge {path}. {what}\n{task}\n"))
    }

    /// Takes in the conflicts that are new, and says which are open, if any.
    pub(super) fn open_conflicts(&self) -> io::Result<Option<String>> {
        let (mut watched, sides) = (self.watched()?, self.sides()?);
        for (_, path) in &sides {
            if !watched.contains(path) {
                watched.push(path.clone());
                if !self.has_marker(path) {
                    self.write_note(path, &sides)?;
                    watched.push(format!("{path}{NOTE}"));
                }
            }
        }
        if !sides.is_empty() {
            std::fs::write(self.own.private.join(WATCHED), watched.join("\0"))?;
        }
        // A file may have been renamed or copied with its markers, which name the commit that was merged in.
        let merged = self.git().commit(&bases(&self.name)[1]).filter(|_| !watched.is_empty());
        let search =
            |commit| self.git().list(&["grep", "-lzE", "--untracked", "--no-color", &format!("^>{{7,}} {commit}")]);
        watched.retain(|path| self.has_marker(path));
        watched.extend(merged.and_then(|commit| search(commit).ok()).into_iter().flatten());
        watched.sort();
        watched.dedup();
        let branch = self.all.short_branch();
        Ok((!watched.is_empty()).then(|| format!("the work conflicts with `{branch}` in {}", listed(&watched))))
    }

    pub(super) fn remove_notes(&self) -> io::Result<()> {
        let notes = self.watched()?.into_iter().filter(|path| path.ends_with(NOTE));
        notes.for_each(|note| _ = std::fs::remove_file(self.own.folder.join(note)));
        Ok(())
    }

    /// Only once git has no unmerged path, or those would count as new.
    pub(super) fn forget_conflicts(&self) -> io::Result<()> {
        std::fs::write(self.own.private.join(WATCHED), "")
    }
}
