//! A member in place of a bare string.

use std::process::Command;

use vocable_tests::Output;

use crate::*;

const FORBID: &str = "    literals: forbid\n";

#[track_caller]
fn becomes(path: &str, before: &str, after: &str) -> Project {
    let project = blog(FORBID, &[(path, before)]);
    is_mended(&project);
    assert_eq!(project.read(path), after);
    project
}

#[test]
fn python_gets_the_import_that_it_needs_and_still_runs() {
    let code = "post = {'phase': LIVE if os.sep else LIVE}\nprint(f\"{post['phase']}\", post['phase'] == LIVE)\n";
    let heads = [
        ("\"\"\"Doc.\"\"\"\n\nimport os\n\n", "\"\"\"Doc.\"\"\"\n\nimport os\nfrom app.models import Phase\n\n"),
        (
            "from os import (\n    path,\n)\nimport os\n",
            "from os import (\n    path,\n)\nimport os\nfrom app.models import Phase\n",
        ),
        (
            "# Licence.\n\n# Here.\nos = __import__('os')\n",
            "# Licence.\n\nfrom app.models import Phase\n\n# Here.\nos = __import__('os')\n",
        ),
        ("import os\nfrom app.models import Phase\n", "import os\nfrom app.models import Phase\n"),
    ];
    for (before, after) in heads {
        let [before, after] =
            [(before, "'live'"), (after, "Phase.LIVE")].map(|it| it.0.to_owned() + &code.replace("LIVE", it.1));
        let project = becomes("run.py", &before, &after);
        assert_eq!(
            Output::of(Command::new("python3").args(["-B", "run.py"]).current_dir(project.root())).stdout,
            "live True\n"
        );
    }
}

#[test]
fn typescript_gets_an_import_in_the_files_own_style() {
    becomes(
        "web/ui/post.tsx",
        "'use client'\nimport { Tag } from './tag.js'\n\nexport const a = <Tag phase=\"live\" />\n",
        "'use client'\nimport { Tag } from './tag.js'\nimport { Phase } from '../phase.js'\n\nexport const a = <Tag phase={Phase.Live} />\n",
    );
    becomes(
        "web/post.ts",
        "export const is = (post: any) => post.phase === \"draft\";\n",
        "import { Phase } from \"./phase\";\n\nexport const is = (post: any) => post.phase === Phase.Draft;\n",
    );
}

#[test]
fn a_member_that_is_no_string_gives_its_value() {
    let project = blog(FORBID, &[("app/run.py", "from .models import Phase\npost.phase = 'live'\n")]);
    project.write("app/models.py", MODELS.replace("StrEnum", "Enum"));
    is_mended(&project);
    assert!(project.read("app/run.py").ends_with("= Phase.LIVE.value\n"));
}

#[test]
fn nothing_changes_where_the_name_would_not_work() {
    let cases = [
        ("web/post.ts", "import type { Phase } from './phase';\nexport const post = { phase: 'live' };\n"),
        ("web/page.js", "window.post.phase = 'live';\n"),
        ("app/run.py", "def run(post, Phase):\n    post.phase = 'live'\n"),
        (
            "app/run.py",
            "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from .models import Phase\npost.phase = 'live'\n",
        ),
        ("app/run.py", "db.execute(\"UPDATE posts SET phase = 'live'\")\n"),
    ];
    cases.into_iter().for_each(|file| is_left(&blog(FORBID, &[file])));
    let project = blog(FORBID, &[("app/base.py", "post.phase = 'live'\n")]);
    project.write("app/models.py", format!("from . import base\n{MODELS}"));
    is_left(&project);
}

#[test]
fn an_assertion_that_only_a_literal_takes_goes_with_it() {
    let project = blog(FORBID, &[("web/post.ts", "export const post = { phase: 'live' as const };\n")]);
    is_mended(&project);
    assert!(project.read("web/post.ts").ends_with("{ phase: Phase.Live };\n"));
}
