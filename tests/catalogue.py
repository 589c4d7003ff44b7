"""Applies a history of migrations to a real database, and compares what that allows with `vocable inventory`.

    catalogue.py VOCABLE FOLDER sqlite
    catalogue.py VOCABLE FOLDER postgres     # under `tests/with-postgres`

The folder's `.sql` files are run in order of path. With `--script FILE`, that file is run instead. Each difference is a
line of the output, and the last line counts the sets that were compared.
"""

import argparse
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

Sets = dict[str, set[str]]
# No migration lists it, so a column that takes it takes anything.
STRANGER = "unlisted"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def strings(sql: str) -> set[str]:
    quoted = {it.replace("''", "'") for it in re.findall(r"'((?:[^']|'')*)'", sql)}
    return quoted | {
        item
        for it in quoted
        if it.startswith("{")
        for item in it.strip("{}").split(",")
    }


def allowed(candidates: set[str], passes: Callable[[str], bool]) -> set[str] | None:
    return None if passes(STRANGER) else {it for it in candidates if passes(it)}


def checks(table: str) -> Iterator[str]:
    """The expression of each CHECK in a table's SQL."""
    depth, start, base = 0, None, 0
    for token in re.finditer(
        r"--[^\n]*|'(?:[^']|'')*'|\bCHECK\s*\(|[()]", table, re.IGNORECASE
    ):
        if token[0].endswith("(") and token[0][0] not in "'-":
            if len(token[0]) > 1:
                start, base = token.end(), depth
            depth += 1
        elif token[0] == ")":
            depth -= 1
            if start is not None and depth == base:
                yield table[start : token.start()]
                start = None


def in_sqlite(scripts: list[str]) -> Sets:
    database = sqlite3.connect(":memory:", isolation_level=None)
    for script in scripts:
        # Some migrations end the transaction that their tool has begun.
        begins = re.search(r"^\s*(BEGIN|COMMIT)( TRANSACTION)?;", script, re.MULTILINE)
        database.executescript(
            ("BEGIN;" if begins and begins[1] == "COMMIT" else "") + script
        )
        database.commit()
    found: Sets = {}
    for table, sql in database.execute(
        "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
    ).fetchall():
        columns = [
            it[1] for it in database.execute(f"PRAGMA table_info({identifier(table)})")
        ]
        for column in columns:
            others = set(columns) - {column}
            own = [
                it
                for it in checks(sql)
                if others.isdisjoint(re.findall(r"\w+", re.sub(r"'[^']*'", "", it)))
            ]
            condition = " AND ".join(f"({it}\n) IS NOT 0" for it in own) or "1"
            query = f"SELECT {condition} FROM (SELECT ? AS {identifier(column)}) AS {identifier(table)}"

            def passes(text: str, query: str = query) -> bool:
                return bool(database.execute(query, (text,)).fetchone()[0])

            found[f"{table}.{column}"] = allowed(strings(sql), passes) or set()
    return found


def in_postgres(scripts: list[str]) -> Sets:
    server, name = os.environ["VOCABLE_TEST_POSTGRES"], "catalogue_" + uuid.uuid4().hex
    psql = [
        os.environ["VOCABLE_TEST_PROGRAMS"] + "/psql",
        "-XqAt",
        "-v",
        "ON_ERROR_STOP=1",
    ]

    def run(sql: str, url: str = server.rsplit("/", 1)[0] + "/" + name) -> str:
        done = subprocess.run(
            [*psql, url], input=sql, capture_output=True, text=True, check=False
        )
        if done.returncode:
            sys.exit(f"{done.stderr}in:\n{sql}")
        return done.stdout

    def rows(query: str) -> list[dict[str, str]]:
        found: list[dict[str, str]] = json.loads(
            run(f"SELECT coalesce(json_agg(it), '[]') FROM ({query}) it")
        )
        return found

    run(f"CREATE DATABASE {name}", server)
    run("\n;\n".join(scripts))
    found: Sets = {}
    for it in rows(
        "SELECT typname, enumlabel FROM pg_enum JOIN pg_type ON enumtypid = pg_type.oid"
    ):
        found.setdefault(it["typname"], set()).add(it["enumlabel"])
    # Each column of text, with the checks that are about it alone.
    checked = """
        SELECT relname, attname, string_agg('(' || pg_get_expr(conbin, conrelid) || ') IS NOT FALSE', ' AND ') AS test
        FROM pg_constraint JOIN pg_class ON conrelid = pg_class.oid JOIN pg_type ON typcategory = 'S'
        JOIN pg_attribute ON attrelid = conrelid AND conkey = ARRAY[attnum] AND atttypid = pg_type.oid
        WHERE contype = 'c' GROUP BY 1, 2"""
    for it in rows(checked):
        candidates = ", ".join(
            f"({literal(text)})" for text in strings(it["test"]) | {STRANGER}
        )
        row = f"json_populate_record(NULL::{identifier(it['relname'])}, json_build_object({literal(it['attname'])}, v))"
        passing = {
            own["v"]
            for own in rows(
                f"SELECT v FROM (VALUES {candidates}) c(v), {row} WHERE {it['test']}"
            )
        }
        found[f"{it['relname']}.{it['attname']}"] = (
            allowed(passing, passing.__contains__) or set()
        )
    run(f"DROP DATABASE {name}", server)
    return found


def ours(vocable: Path, folder: Path) -> Sets:
    with tempfile.TemporaryDirectory() as root:
        shutil.copytree(folder, Path(root) / folder.name)
        done = subprocess.run(
            [vocable, "inventory", "--format", "json"],
            cwd=root,
            capture_output=True,
            check=True,
        )
    report = json.loads(done.stdout)
    for it in report["unreadable"]:
        print(f"{it['path']} is unreadable: {it['cause']}")
    return {
        it["symbol"].split("::")[1].split("public.")[-1]: set(it["values"])
        for it in report["sets"]
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("vocable", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("engine", choices=["postgres", "sqlite"])
    parser.add_argument("--script", type=Path)
    given = parser.parse_args()
    paths = [given.script] if given.script else sorted(given.folder.rglob("*.sql"))
    scripts = [
        it.read_text(encoding="utf-8")
        for it in paths
        if not it.name.endswith("down.sql")
    ]
    # The inventory lists no set of one value.
    real = (in_sqlite if given.engine == "sqlite" else in_postgres)(scripts)
    real = {name: values for name, values in real.items() if len(values) > 1}
    read = ours(given.vocable.resolve(), given.folder.resolve())
    for name in sorted(real.keys() | read.keys()):
        if real.get(name) != read.get(name):
            print(
                f"{name}: the database has {sorted(real.get(name, []))}, and we have {sorted(read.get(name, []))}"
            )
    print(f"{len(real)} sets")


if __name__ == "__main__":
    main()
