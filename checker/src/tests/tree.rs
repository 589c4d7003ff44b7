use std::os::unix::fs::symlink;
use std::sync::Arc;

use vocable_ir::{Files, Selection};

use super::Folder;
use crate::files::{Disk, Tree};
use crate::git::Repository;

struct Code;

impl Selection for Code {
    fn excludes(&self, path: &str) -> bool {
        path.starts_with("left out")
    }

    fn wants(&self, path: &str) -> bool {
        path.ends_with(".py")
    }

    fn key(&self) -> String {
        "code".to_owned()
    }
}

/// All that `files` says of what it lists, and of some other paths.
fn view(files: &dyn Files) -> Vec<String> {
    let listing = files.list(Arc::new(Code));
    let listed = listing.files.iter().map(|it| format!("{} at {:?}", it.path, it.real));
    let others = ["pkg", "pkg/../a.py", "same/b.py", "notes.txt", "../shared", "new.py", "dangling.py", "round.py"];
    let paths = listing.files.iter().map(|it| &*it.path).chain(others).map(|path| {
        let (kind, real) = (files.kind(path.as_ref()), files.resolve(path.as_ref()).ok());
        format!("{path}: {kind:?} {real:?} {:?}", files.text(path.as_ref()).ok())
    });
    let mut lines: Vec<String> = listed.chain(paths).chain(listing.broken.iter().map(|it| it.path.clone())).collect();
    lines.sort();
    lines
}

#[test]
fn a_commit_reads_as_its_checkout_did_whatever_has_become_of_the_work_tree() {
    let names = ["a.py", "notes.txt", "pkg/b.py", "pkg/é é.py", "pkg.py", "left out/c.py", "hidden.py", "sparse.py"];
    let (folder, outside) = (Folder::new(&[("shared/d.py", "d\r\n")]), Folder::new(&[("far/e.py", "e")]));
    names.iter().for_each(|name| folder.write(&format!("app/{name}"), name));
    let (root, far) = (folder.root().join("app"), outside.root().join("far"));
    let links = [
        ("alias.py", "pkg/b.py"),
        ("same", "pkg"),
        ("beside", "../shared"),
        ("pkg/up", ".."),
        ("far", far.to_str().unwrap()),
        ("dangling.py", "nowhere.py"),
        ("round.py", "round.py"),
    ];
    links.iter().for_each(|(link, target)| symlink(target, root.join(link)).unwrap());
    let checkout = view(&Disk::new(root.clone()));
    folder.commit();
    for path in ["same/é é.py", "beside/d.py", "far/e.py", "alias.py"] {
        assert!(checkout.iter().any(|it| it.starts_with(&format!("{path} at Some"))), "{path} in {checkout:#?}");
    }

    // git is told not to look at two of the files that change.
    folder.git("update-index --assume-unchanged app/hidden.py");
    folder.git("update-index --skip-worktree app/sparse.py");
    ["app/a.py", "app/hidden.py", "app/new.py", "shared/d.py"].iter().for_each(|path| folder.write(path, "changed"));
    ["sparse.py", "notes.txt", "same", "alias.py"].iter().for_each(|it| std::fs::remove_file(root.join(it)).unwrap());
    std::fs::rename(root.join("pkg"), root.join("moved")).unwrap();
    symlink("moved", root.join("pkg")).unwrap();
    folder.write("app/moved/b.py", "changed");

    let repository = Repository::around(&root).unwrap();
    let tree = Tree::new(&repository, "HEAD", Arc::new(Disk::new(root))).unwrap();
    assert_eq!(view(&tree), checkout);
    tree.verify().unwrap();
}

#[test]
fn a_file_that_the_work_tree_has_too_is_not_read_again() {
    for format in ["sha1", "sha256"] {
        let folder = Folder::new(&[("same.py", "same\n"), ("other.py", "old\n")]);
        folder.git(&format!("init --object-format {format}"));
        folder.commit();
        folder.write("other.py", "new\n");
        let disk = folder.disk();
        let tree = Tree::new(&Repository::around(&folder.root()).unwrap(), "HEAD", disk.clone()).unwrap();
        assert!(Arc::ptr_eq(&tree.text("same.py".as_ref()).unwrap(), &disk.text("same.py".as_ref()).unwrap()));
        assert_eq!(&*tree.text("other.py".as_ref()).unwrap(), "old\n");
    }
}

#[test]
fn a_submodule_reads_as_the_commit_that_was_recorded() {
    let (folder, library) = (Folder::new(&[("a.py", "a")]), Folder::new(&[("b.py", "b"), ("c.py", "c")]));
    library.commit();
    std::fs::rename(library.root(), folder.root().join("pkg")).unwrap();
    folder.commit();
    let checkout = view(&*folder.disk());
    assert!(checkout.iter().any(|it| it.starts_with("pkg/b.py at")));
    folder.write("pkg/b.py", "changed");
    folder.git("-C pkg commit --all --message Change");
    let tree = Tree::new(&Repository::around(&folder.root()).unwrap(), "HEAD", folder.disk()).unwrap();
    assert_eq!(view(&tree), checkout);
}
