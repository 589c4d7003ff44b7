//! Migrations as owners. `tests/catalogue.py` holds what they come to against real databases.

use std::process::Command;

use vocable_tests::{Output, Project, binary, repository};

/// Applies the history in `db` for real. Gives each difference from the inventory, and then how many sets there are.
fn compared(project: &Project, engine: &str, more: &[&str]) -> String {
    let mut python = Command::new("python3");
    python.arg(repository().join("tests/catalogue.py")).arg(binary("vocable")).args(["db", engine]).args(more);
    let output = Output::of(python.current_dir(project.root()));
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

/// Compares after each migration, with the number of sets that there should then be.
fn follows(engine: &str, history: &[(&str, usize)]) {
    let project = Project::empty();
    for (number, (migration, sets)) in history.iter().enumerate() {
        project.write(&format!("db/{number:04}_step.sql"), migration);
        assert_eq!(compared(&project, engine, &[]), format!("{sets} sets\n"), "after {migration}");
    }
}

#[test]
fn postgresql_agrees() {
    let history = [
        (
            r#"CREATE TYPE phase AS ENUM ('draft', 'live');
            CREATE TYPE "public"."Role" AS ENUM ('USER', 'it''s');
            -- CREATE TYPE commented AS ENUM ('a', 'b');
            CREATE TABLE posts (
                id serial, phase phase, lane text CHECK (lane IN ('todo', 'done')), size varchar(9), note text,
                CONSTRAINT sizes CHECK (size::text = ANY (ARRAY['s'::varchar, 'm'::varchar]::text[])),
                CHECK (note <> '')
            );"#,
            4,
        ),
        (
            r#"ALTER TYPE phase ADD VALUE IF NOT EXISTS 'done' AFTER 'live';
            ALTER TYPE Phase RENAME VALUE 'draft' TO 'new';
            ALTER TABLE posts DROP CONSTRAINT posts_lane_check,
                ADD CHECK (lane IS NULL OR lane IN ('todo', 'doing', 'done'));
            ALTER TABLE posts ADD CONSTRAINT fewer CHECK (lane = 'todo' OR lane = 'doing' OR lane = 'held');"#,
            4,
        ),
        (
            r#"BEGIN;
            CREATE TYPE "Role_new" AS ENUM ('USER', 'ADMIN');
            ALTER TYPE "Role" RENAME TO "Role_old";
            ALTER TYPE "Role_new" RENAME TO "Role";
            DROP TYPE "Role_old";
            COMMIT;
            ALTER TABLE posts RENAME COLUMN lane TO track;
            ALTER TABLE posts RENAME TO articles;
            DO $$ BEGIN
                CREATE TYPE tone AS ENUM ('calm', 'loud');
            EXCEPTION WHEN duplicate_object THEN null;
            END $$;"#,
            5,
        ),
        (
            "CREATE FUNCTION later() RETURNS void LANGUAGE plpgsql AS $$ BEGIN DROP TYPE tone; END $$;
            ALTER TABLE articles DROP CONSTRAINT fewer;
            ALTER TABLE articles DROP COLUMN size;
            ALTER TABLE articles ADD COLUMN size text CHECK (size = ANY ('{xl,xxl}'));
            DROP TYPE phase CASCADE;",
            4,
        ),
        (
            "DO $$ DECLARE it text; BEGIN
                SELECT conname INTO it FROM pg_constraint WHERE conrelid = 'articles'::regclass AND conname LIKE '%size%';
                EXECUTE format('ALTER TABLE articles DROP CONSTRAINT %I', it);
            END $$;
            ALTER TABLE articles ADD CHECK (size IN ('xs', 'xl', 'xxl'));",
            4,
        ),
        ("DROP TABLE articles;", 2),
    ];
    follows("postgres", &history);
}

#[test]
fn sqlite_agrees() {
    let history = [
        (
            "CREATE TABLE `tasks` (
                id INTEGER PRIMARY KEY AUTOINCREMENT,
                status TEXT NOT NULL DEFAULT 'todo' CHECK (status IN ('todo', 'done')),
                [kind] TEXT,
                CONSTRAINT kinds CHECK(\"tasks\".\"kind\" IN ('bug', 'chore'))
            );",
            2,
        ),
        (
            "PRAGMA foreign_keys = OFF;
            CREATE TABLE __new_tasks (id INTEGER, status TEXT CHECK (status IN ('todo', 'held', 'done')), kind TEXT) STRICT;
            INSERT INTO __new_tasks SELECT * FROM tasks;--> statement-breakpoint
            DROP TABLE tasks;
            ALTER TABLE __new_tasks RENAME TO tasks;
            CREATE TRIGGER touched AFTER UPDATE ON tasks BEGIN SELECT 1; SELECT 'a;b'; END;",
            1,
        ),
        (
            "ALTER TABLE tasks ADD COLUMN status_new TEXT CHECK (status_new IN ('open', 'closed'));
            UPDATE tasks SET status_new = CASE status WHEN 'done' THEN 'closed' ELSE 'open' END;
            ALTER TABLE tasks DROP COLUMN status;
            ALTER TABLE tasks RENAME COLUMN status_new TO status;
            CREATE TABLE IF NOT EXISTS tasks (status TEXT CHECK (status IN ('a', 'b')));",
            1,
        ),
    ];
    follows("sqlite", &history);
}

fn revision(id: &str, after: &str, upgrade: &str) -> String {
    format!(
        "import sqlalchemy as sa\nfrom alembic import op\n\nrevision = {id:?}\ndown_revision = {after}\n\n\
         def upgrade():\n    {upgrade}\n\ndef downgrade():\n    op.execute('DROP TYPE phase')\n"
    )
}

/// Its files are named against the order of its graph, which has a merge.
fn alembic() -> Project {
    let project = owned("db/versions::phase");
    let start = "op.create_table('posts', sa.Column('phase', sa.Enum('new', 'live', name='phase')),
        sa.Column('lane', sa.String()), sa.CheckConstraint(\"lane IN ('a', 'b')\", name='lanes'))";
    let left = "for it in ['done']:\n        op.execute(f\"ALTER TYPE phase ADD VALUE '{it}'\")";
    let right = "op.drop_constraint('lanes', 'posts')
    op.create_check_constraint('lanes', 'posts', sa.column('lane').in_(['a', 'c']))
    op.alter_column('posts', 'lane', new_column_name='track')";
    let merge = "import textwrap
    op.execute(sa.text(textwrap.dedent(\"ALTER TYPE phase RENAME VALUE 'new' TO 'draft'\")))";
    project.write("db/versions/z.py", revision("start", "None", start));
    project.write("db/versions/y.py", revision("left", "'start'", left));
    project.write("db/versions/x.py", revision("right", "'start'", right));
    project.write("db/versions/w.py", revision("merge", "('left', 'right')", merge));
    project
}

#[test]
fn alembic_agrees() {
    let project = alembic();
    project.write("alembic.ini", "[alembic]\nscript_location = db\n");
    let environment = "from alembic import context\n\ncontext.configure(dialect_name='postgresql', literal_binds=True)\n\
                       context.run_migrations()\n";
    project.write("db/env.py", environment);
    let mut alembic = Command::new(repository().join("target/linters/bin/python"));
    let script = Output::of(alembic.args(["-m", "alembic", "upgrade", "head", "--sql"]).current_dir(project.root()));
    assert_eq!(script.status, 0, "{}", script.stderr);
    project.write("all.sql", script.stdout);
    assert_eq!(compared(&project, "postgres", &["--script", "all.sql"]), "2 sets\n");
}

/// A project whose `phase` has this one owner.
fn owned(owner: &str) -> Project {
    let registry =
        format!("version: 1\nvocabularies:\n  phase:\n    values: [draft, live, done]\n    owners: [\"{owner}\"]\n");
    Project::new(&[("semantics.yaml", &registry), ("main.py", "")])
}

fn with(owner: &str, files: &[(&str, &str)]) -> Project {
    let project = owned(owner);
    files.iter().for_each(|(path, text)| project.write(path, text));
    project
}

#[track_caller]
fn fails(project: &Project, rule: &str, words: &str) {
    let Output { status, stdout, stderr } = project.run(&["--format", "json"]);
    let stdout = stdout.replace("\\\"", "\"");
    assert!(status == 1 && stdout.contains(rule) && stdout.contains(words), "{stdout}{stderr}");
}

const TYPE: &str = "CREATE TYPE phase AS ENUM ('draft', 'live', 'done');";

#[test]
fn the_help_gives_the_missing_statement() {
    let column = "CREATE TABLE posts (phase ENUM('draft', 'live', 'done') NOT NULL);";
    let check = "CREATE TABLE posts (phase text CHECK (phase IN ('draft', 'live', 'done')));";
    for (project, statement) in [
        (alembic(), "op.execute(\"ALTER TYPE phase ADD VALUE 'held'\")"),
        (with("db::phase", &[("db/1.sql", TYPE)]), "ALTER TYPE phase ADD VALUE 'held';"),
        (with("db::posts.phase", &[("db/1.sql", column)]), "ENUM('draft', 'live', 'done', 'held')"),
        (with("db::posts.phase", &[("db/1.sql", check)]), "IN ('draft', 'live', 'done', 'held')"),
    ] {
        assert_eq!(project.findings(), [""; 0]);
        project.edit("semantics.yaml", "done]", "done, held]");
        fails(&project, "owner-mismatch", statement);
    }
}

#[test]
fn each_tools_layout_is_folded_in_its_order() {
    let (first, last) = ("CREATE TYPE phase AS ENUM ('draft', 'live');", "ALTER TYPE phase ADD VALUE 'done';");
    let (undo, both) = ("DROP TYPE phase;", format!("-- migrate:up\n{last}\n-- migrate:down\nDROP TYPE phase;"));
    let saved = format!("\u{feff}-- Café\r\n{first}\r\n");
    for files in [
        &[("db/V2__a.sql", first), ("db/V10__b.sql", last), ("db/U10__b.sql", undo)][..],
        &[("db/1_a.up.sql", first), ("db/2_b.up.sql", last), ("db/2_b.down.sql", undo)],
        &[("db/20260101_a/migration.sql", first), ("db/20260102_b/migration.sql", last)],
        &[("db/1 a.sql", &saved), ("db/2 b.sql", &both)],
        &[("db/1_a.sql", first), ("db/2_b.sql", &format!("-- Up Migration\n{last}\n-- Down Migration\n{undo}"))],
        &[
            ("db/migration/start/V1__a.sql", first),
            ("db/migration/V2__b.sql", "ALTER TYPE ${schema}.phase ADD VALUE 'done';"),
        ],
        &[("db/3_all.sql", TYPE), ("db/archive/1_a.sql", first)],
    ] {
        assert_eq!(with("db::phase", files).findings(), [""; 0], "{files:?}");
    }
}

#[test]
fn mysql_restates_a_column() {
    let create = "CREATE TABLE `posts` (`state` ENUM('draft', 'old')) ENGINE=InnoDB;";
    let change = "ALTER TABLE `posts` CHANGE `state` `phase` ENUM('draft', 'live');\n\
                  ALTER TABLE posts MODIFY COLUMN phase ENUM('draft', 'live', 'done', 'lost') NOT NULL;";
    let project = with("db::posts.phase", &[("db/1.sql", create), ("db/2.sql", change)]);
    assert_eq!(project.findings(), ["db/2.sql:2 owner-mismatch lost"]);
    project.write("db/3.sql", "SET @it = 'ALTER TABLE posts MODIFY phase ENUM(''draft'')';\nPREPARE it FROM @it;");
    fails(&project, "stale-entry", "db/3.sql:1");
    project.write("db/4.sql", "ALTER TABLE posts MODIFY phase ENUM('draft', 'live', 'done');");
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn a_check_is_replaced_though_the_history_never_showed_its_name() {
    let create = "CREATE TABLE posts (phase text CHECK (phase IN ('draft', 'live')));";
    let wider = "ALTER TABLE posts ADD CHECK (phase IN (_utf8mb4'draft', _utf8mb4'live', _utf8mb4'done'));";
    let after = |dropping: &str| {
        with(
            "db::posts.phase",
            &[("db/1.sql", create), ("db/2.sql", &format!("ALTER TABLE posts {dropping};\n{wider}"))],
        )
    };
    assert_eq!(after("DROP CHECK posts_chk_1").findings(), [""; 0]);
    for kept in ["DROP CONSTRAINT IF EXISTS posts_phase_chk", "DROP CONSTRAINT posts_author_fkey"] {
        assert_eq!(after(kept).findings(), ["db/2.sql:2 owner-mismatch done"], "{kept}");
    }
}

#[test]
fn a_columns_default_is_a_write() {
    let create = "CREATE TABLE posts (phase text DEFAULT 'new' CHECK (phase IN ('draft', 'live', 'done')));";
    let project = with("db::posts.phase", &[("db/1.sql", create)]);
    project.write("main.py", "db.execute(\"INSERT INTO posts (phase) VALUES ('live'), ('done')\")\n");
    assert_eq!(project.findings(), ["db/1.sql:1 unregistered-value new", "semantics.yaml:4 dead-value draft"]);
    project.write("db/2.sql", "ALTER TABLE posts ALTER phase SET DEFAULT 'draft'::text;");
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn what_cannot_be_read_makes_an_owner_unreadable() {
    let project = with("db::phase", &[("db/1.sql", TYPE), ("db/2.sql", "ALTER TYPE other FROBNICATE;")]);
    assert_eq!(project.findings(), [""; 0]);
    for statement in ["ALTER TYPE phase FROBNICATE 'live';", "DO $$ BEGIN EXECUTE 'ALTER TYPE phase ' || x; END $$;"] {
        project.write("db/2.sql", format!("\n{statement}"));
        fails(&project, "stale-entry", "db/2.sql:2");
    }
    let project = alembic();
    let added = "op.execute(f\"ALTER TYPE phase ADD VALUE '{elsewhere.NAME}'\")";
    project.write("db/versions/v.py", revision("next", "'merge'", added));
    fails(&project, "stale-entry", "db/versions/v.py:8");
    project.write("db/versions/v.py", revision("next", "'lost'", "pass"));
    fails(&project, "stale-entry", "there is no revision `lost`");
}

#[test]
fn one_migration_is_only_history() {
    fails(&with("db/1_a.sql::phase", &[("db/1_a.sql", TYPE)]), "stale-entry", "name its folder, `db`");
}
