"""The language server's findings follow the editor and the disk."""

import json
import random
import shutil

from editor import opened
from shop import FILES, Shop

SHIPT = 'unregistered-value api/orders.py:11 "shipt"'
DEAD = "dead-value semantics.yaml:9 shipped"


async def test_unsaved_text_is_checked_and_the_trace_is_related(editor, shop):
    assert editor.found() == []
    editor.edit("api/payments.py", '"placed"', '"piad"')
    await editor.comes_to(["unregistered-value api/orders.py:6 outcome(payment)"])
    [(_, found)] = editor.diagnostics()
    assert found.message.endswith('help: did you mean "paid"?')
    steps = [
        (editor.places([it.location]), it.message) for it in found.related_information
    ]
    assert steps[0] == (['api/payments.py:4 "piad"'], "comes from here")
    assert shop.findings() == []
    editor.close("api/payments.py")
    await editor.comes_to([])


async def test_the_edited_file_is_answered_first_and_the_rest_follows(editor):
    editor.edit("api/orders.py", '"shipped"', '"shipt"')
    assert (await editor.published()).version == editor.version
    assert editor.found() == [SHIPT] and editor.checks.empty()
    await editor.comes_to([DEAD, SHIPT])


async def test_the_first_answer_has_calls_of_other_files_and_inferred_sets(editor):
    text = editor.text("web/badge.ts")
    editor.set("web/badge.ts", text.replace("placed", "plcaed").replace("post", "air"))
    await editor.published()
    first = editor.diagnostics()
    assert editor.found() == [
        'unregistered-comparison web/badge.ts:4 "air"',
        'unregistered-value web/badge.ts:6 "plcaed"',
    ]
    await editor.checked()
    assert editor.diagnostics() == first


async def test_the_first_answer_keeps_what_only_the_whole_check_finds(editor):
    comment = "x = 1  # vocable: ignore[unknown-value] no need\n"
    editor.set("api/payments.py", editor.text("api/payments.py") + comment)
    await editor.checked()
    [before] = editor.found()
    editor.edit("api/payments.py", "def ", "\n\ndef ")
    await editor.published()
    assert editor.found() == [before.replace(":5 ", ":7 ")]


async def test_the_first_answer_leaves_out_accepted_debt(shop):
    shop.edit("api/orders.py", '"courier"', '"air"')
    shop.edit("api/orders.py", '"shipped"', '"shipt"')
    shop.run("--update-baseline", "--approve")
    async with opened(shop.root) as editor:
        editor.edit("api/orders.py", "def ship", "\ndef ship")
        assert list((await editor.published()).diagnostics) == []


async def test_columns_count_utf16_whatever_the_file_is_saved_as(shop):
    line = 'x = "🙂é"; order.status = "shipt"'
    text = FILES["api/orders.py"].replace('order.status = "shipped"', line)
    shop.write("api/orders.py", "\ufeff" + text.replace("\n", "\r\n"))
    async with opened(shop.root) as editor:
        assert editor.found() == [DEAD, SHIPT]
        at = editor.at("api/orders.py", '"|shipt')
        assert (await editor.hover(at)).startswith(
            '"shipt" is no value of order_status'
        )
        editor.set("api/orders.py", "# coding: latin-1\n" + text.replace("🙂", "éé"))
        await editor.comes_to([DEAD, SHIPT.replace(":11", ":12")])


async def test_a_file_that_does_not_parse_is_still_checked(editor):
    editor.edit("api/orders.py", '"shipped"', '"shipt"')
    editor.edit("api/orders.py", "def settle", "x = (1,, 2)\ndef settle")
    await editor.comes_to([DEAD, SHIPT.replace(":11", ":12")])


async def test_it_follows_a_change_of_branch(editor, shop):
    shop.git("switch", "--create", "other")
    shop.write("worker/new/deep/more.py", 'job.status = "lost"\n')
    shop.commit()
    lost = ['unregistered-value worker/new/deep/more.py:1 "lost"']
    await editor.comes_to(lost)
    shop.git("switch", "main")
    await editor.comes_to([], editor.diagnostics)
    shop.git("switch", "other")
    await editor.comes_to(lost)
    shop.edit("worker/new/deep/more.py", "lost", "paid")
    await editor.comes_to([], editor.diagnostics)


async def test_it_follows_what_git_ignores(editor, shop):
    shop.write("worker/build/made.py", 'job.status = "lost"\n')
    shop.write(".gitignore", "")
    await editor.comes_to(['unregistered-value worker/build/made.py:1 "lost"'])
    shop.edit("worker/build/made.py", "lost", "paid")
    await editor.comes_to([], editor.diagnostics)


async def test_it_follows_an_ignored_file_that_git_comes_to_track(editor, shop):
    shop.write("worker/build/made.py", 'job.status = "lost"\n')
    shop.git("add", "--force", "worker/build/made.py")
    await editor.comes_to(['unregistered-value worker/build/made.py:1 "lost"'])
    shop.edit("worker/build/made.py", "lost", "paid")
    await editor.comes_to([], editor.diagnostics)


async def test_it_follows_bindings_into_a_folder_that_git_ignores(editor, shop):
    shop.write(".gitignore", ".made/\n")
    target = "generate: [{ language: python, path: .made/deep/all.py }]\n"
    shop.write("semantics.yaml", FILES["semantics.yaml"] + target)
    await editor.comes_to(["stale-binding semantics.yaml:18 .made/deep/all.py"])
    shop.run("generate")
    await editor.comes_to([], editor.diagnostics)


async def test_it_works_with_no_registry_until_one_comes(shop):
    (shop.root / "semantics.yaml").unlink()
    shop.edit("api/orders.py", '"shipped"', '"shipt"')
    shop.edit("web/badge.ts", '"post"', '"air"')
    async with opened(shop.root) as editor:
        air = 'unregistered-comparison web/badge.ts:4 "air"'
        assert editor.found() == [air]
        shop.write("semantics.yaml", FILES["semantics.yaml"])
        await editor.comes_to([DEAD, air, SHIPT])


async def test_it_follows_a_project_that_is_replaced_whole(editor, shop, tmp_path):
    shop.root.rename(tmp_path / "old")
    assert "as the root" in (await editor.checked()).failure
    Shop(shop.root).edit("api/orders.py", '"shipped"', '"shipt"')
    await editor.comes_to([DEAD, SHIPT])
    shop.edit("api/orders.py", "shipt", "shipped")
    await editor.comes_to([], editor.diagnostics)


async def test_a_registry_further_down_is_pointed_out(shop, tmp_path):
    async with opened(tmp_path) as editor:
        [told] = editor.client.messages
        assert "does not use `café shop/semantics.yaml`" in told.message
    shop.root = tmp_path
    assert "To use `café shop/semantics.yaml`" in shop.run("check")


async def test_a_failure_to_check_is_told(editor, shop):
    shop.write("semantics.baseline.json", "{")
    assert "cannot read the baseline" in (await editor.checked()).failure
    assert editor.client.messages[0].message.startswith("Vocable cannot check")


async def test_files_go_by_the_links_that_the_editor_uses(shop, tmp_path):
    shop.edit("api/orders.py", '"shipped"', '"shipt"')
    (tmp_path / "link").symlink_to(shop.root)
    async with opened(tmp_path / "link") as editor:
        assert editor.found() == [DEAD, SHIPT]


WORDS = ["placed", "paid", "shipped", "held", "payed", "post", "courier", "air"]
NEW = {
    "py": ['job.status = "{}"\n', "job.status = job.{}\n", 'f(status="{}",,)\n'],
    "ts": [
        'export const job = {{ status: "{}" }};\n',
        'export type Carrier = "post" | "{}";\n',
    ],
    "rs": ['fn f(job: &mut Job) {{ job.status = "{}"; }}\n'],
}


def changed(rng, text):
    lines, words = text.splitlines(keepends=True), [it for it in WORDS if it in text]
    if words and rng.random() < 0.6:
        return text.replace(rng.choice(words), rng.choice(WORDS), 1)
    at = rng.randrange(len(lines) + 1)
    lines[at : at + rng.randrange(2)] = rng.choice([[], ["\n"], lines[at - 1 : at] * 2])
    return "".join(lines)


def step(rng, editor, shop):
    """Makes one change, and gives whether the project is any different for it."""
    files = [
        it.relative_to(shop.root).as_posix()
        for folder in ("api", "web", "worker", "db")
        for it in sorted((shop.root / folder).rglob("*.*"))
    ]
    path, kind = rng.choice(files), rng.randrange(10)
    before = editor.text(path)
    if kind < 4:
        editor.set(path, changed(rng, before))
    elif kind == 4 and editor.buffers:
        path = rng.choice(sorted(editor.buffers))
        before = editor.text(path)
        editor.close(path)
    elif kind == 5:
        ending = rng.choice(sorted(NEW))
        name = f"worker/d{rng.randrange(3)}/f{rng.randrange(10**6)}.{ending}"
        shop.write(name, rng.choice(NEW[ending]).format(rng.choice(WORDS)))
        return True
    elif kind == 6:
        path = rng.choice([it for it in FILES if it.endswith((".py", ".ts", ".rs"))])
        shop.write(path, FILES[path])
        return path not in editor.buffers
    elif path in editor.buffers:
        return False
    elif kind == 7:
        folder = (shop.root / path).parent
        has_open = any(it.startswith(f"worker/{folder.name}/") for it in editor.buffers)
        if folder.parent.name == "worker" and not has_open:
            shutil.rmtree(folder)
        else:
            (shop.root / path).unlink()
        return True
    elif kind == 8:
        old, new = rng.sample(["infer: true", "infer: false"], 2)
        path, before = "semantics.yaml", shop.read("semantics.yaml")
        shop.write(path, before.replace(old, new))
    else:
        shop.write(path, changed(rng, before))
    return editor.text(path) != before


async def test_after_each_of_200_changes_it_has_what_a_cold_run_has(
    editor, shop, tmp_path
):
    def shown():
        return sorted(
            (
                editor.path(uri),
                it.range.start.line + 1,
                it.range.start.character + 1,
                it.code,
                it.message.split("\n")[0],
            )
            for uri, it in editor.diagnostics()
        )

    def without_labels():
        return [
            (*it[:4], next((m for m in messages if it[4].startswith(m)), it[4]))
            for it in shown()
        ]

    rng, cold, reports = random.Random(20), Shop(tmp_path / "cold"), set()
    for _ in range(200):
        while not step(rng, editor, shop):
            pass
        shutil.rmtree(cold.root)
        shutil.copytree(shop.root, cold.root)
        for path, text in editor.buffers.items():
            cold.write(path, text)
        expected = sorted(
            (it["path"], it["line"], it["column"], it["rule"], it["message"])
            for it in cold.findings()
        )
        messages = sorted((it[4] for it in expected), key=len, reverse=True)
        await editor.comes_to(expected, lambda: sorted(without_labels()))
        reports.add(json.dumps(expected))
    assert len(reports) > 80
