"""The language server in the registry's own text."""

import pytest
from editor import opened
from lsprotocol import types

PATH = "semantics.yaml"
OWNER = "- web/types.ts::OrderStatus"


async def test_its_errors_are_shown_and_the_last_valid_one_serves(editor):
    editor.edit("api/orders.py", '"shipped"', '"shipt"')
    editor.edit(PATH, "    slots:", "    solts:")
    await editor.comes_to(
        [
            "invalid-registry semantics.yaml:15 solts",
            'unregistered-value api/orders.py:11 "shipt"',
        ]
    )
    assert "paid" in await editor.labels(editor.at("api/orders.py", '"sh|ipt"'))


async def test_one_that_is_invalid_from_the_start_can_be_mended(shop):
    shop.edit(PATH, "infer", "infre")
    async with opened(shop.root) as editor:
        assert editor.found() == ["invalid-registry semantics.yaml:2 infre"]
        assert "infer" in await editor.labels(editor.at(PATH, "inf|re"))
        editor.edit(PATH, "infre", "infer")
        await editor.comes_to([], editor.diagnostics)


@pytest.mark.parametrize(
    ("old", "typed", "some", "never"),
    [
        ("infer: true", "sca|", ["scan", "rules"], "owners"),
        ("infer: true", "infer: |", ["true", "false"], "scan"),
        ("    slots:", "    pers|\n    slots:", ["persisted", "retired"], "scan"),
        ("in: [worker/**] }", "wh| }", ["when", "in"], "owners"),
        ("infer: true", "rules:\n  dead|", ["dead-value"], "loosened-policy"),
        ("infer: true", "rules: { dead-value: w| }", ["warning", "off"], "dead-value"),
        ("infer: true", "projections:\n  p:\n    from: |", ["order_status"], "from"),
        (
            "    slots:",
            "    interpreters: [{ ignores: [p|] }]\n    slots:",
            ["paid"],
            "site",
        ),
        (OWNER, "- Carr|", ["web/types.ts::Carrier"], "api/orders.py::"),
        (OWNER, "- web/|", ["web/badge.ts::"], "api/orders.py::"),
        (OWNER, "- api/orders.py::|", ["api/orders.py::settle"], "web/badge.ts::"),
        (
            OWNER,
            "- db/schema.sql::o|\n      - x::y",
            ["db/schema.sql::orders.status"],
            "x::y",
        ),
    ],
)
async def test_completion(editor, old, typed, some, never):
    labels = await editor.labels(editor.type(PATH, old, typed))
    assert set(some) <= set(labels) and never not in labels


async def test_symbols_are_links_and_keys_are_explained(editor):
    asked = types.DocumentLinkParams(editor.document(PATH))
    links = await editor.client.text_document_document_link_async(asked)
    assert [(editor.path(it.target), it.target.split("#")[1]) for it in links] == [
        ("api/models.py", "L6"),
        ("web/types.ts", "L1"),
        ("db/schema.sql", "L2"),
        ("api/models.py", "L14"),
    ]
    at = editor.at(PATH, "web/types.ts::Order|Status")
    assert await editor.definitions(at) == ["web/types.ts:1 OrderStatus"]
    about = await editor.hover(editor.at(PATH, "sl|ots:"))
    assert about == "Where values of this vocabulary are carried."


async def test_a_vocabulary_has_its_sites_and_can_be_renamed(editor):
    at = editor.at(PATH, "order_|status:")
    assert 'worker/lib.rs:6 "paid"' in await editor.references(at)
    editor.apply(await editor.rename(at, "stage"))
    assert "\n  stage:\n" in editor.text(PATH)
    await editor.comes_to([])
