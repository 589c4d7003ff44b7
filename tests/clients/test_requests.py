"""Completion, hover, navigation, rename and fixes in code."""

import pytest
from editor import opened
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from shop import FILES, Shop

STATUSES = ["placed", "paid", "shipped", "held"]
CARRIERS = ["post", "courier"]
SHIPS = 'order.status = "shipped"'
TESTS = 'return order.status === "paid" && order.carrier === "post";'
DEFINITIONS = [
    "semantics.yaml:8 paid",
    'api/models.py:8 "paid"',
    'web/types.ts:1 "paid"',
    "db/schema.sql:2 'paid'",
]


@pytest.mark.parametrize(
    ("path", "old", "typed", "labels"),
    [
        ("api/orders.py", SHIPS, 'order.status = "|"', STATUSES),
        ("api/orders.py", SHIPS, "order.status = 'sh|", STATUSES),
        ("api/orders.py", SHIPS, "order.status = |", [f'"{it}"' for it in STATUSES]),
        ("api/orders.py", SHIPS, 'x = Order(status="|', STATUSES),
        ("api/orders.py", SHIPS, 'if order.status in ("paid", "|"', STATUSES),
        ("api/orders.py", SHIPS, 'order.carrier = "|"', CARRIERS),
        (
            "api/orders.py",
            SHIPS,
            "db.execute(\"UPDATE orders SET status = '|'\")",
            STATUSES,
        ),
        ("api/orders.py", SHIPS, 'order.note = "|"', []),
        ("api/orders.py", SHIPS, "order.status = OrderStatus.S|", []),
        ("api/payments.py", '"placed"', '"|"', STATUSES),
        ("tests/test_orders.py", '"paid"', '"|"', STATUSES),
        ("web/badge.ts", TESTS, 'if (order.status === "|', STATUSES),
        ("web/badge.ts", TESTS, 'switch (order.status) {\n    case "|"\n  }', STATUSES),
        ("web/badge.ts", TESTS, 'mark(order, "|")', STATUSES),
        ("web/badge.ts", TESTS, 'return "🙂" && order.carrier === "|";', CARRIERS),
        ("worker/lib.rs", '"paid" }', '"|" }', STATUSES),
    ],
)
async def test_completion_offers_the_values_of_a_site(editor, path, old, typed, labels):
    assert await editor.labels(editor.type(path, old, typed)) == labels


async def test_a_completion_replaces_the_string_and_says_what_it_means(editor):
    at = editor.type("api/orders.py", SHIPS, "order.status = 'pa|y")
    _, paid, _, held = await editor.complete(at)
    assert (paid.detail, paid.documentation) == (
        "order_status",
        "The *money* has come.",
    )
    assert list(held.tags) == [types.CompletionItemTag.Deprecated] and not paid.tags
    editor.change("api/orders.py", [paid.text_edit])
    assert "order.status = 'paid'\n" in editor.text("api/orders.py")


async def test_completion_goes_by_types_even_where_nothing_is_inferred(editor):
    editor.edit("semantics.yaml", "infer: true", "infer: false")
    at = editor.type(
        "web/types.ts",
        "export interface",
        'const all: OrderStatus[] = ["|"];\nexport interface',
    )
    assert [(it.label, it.detail) for it in await editor.complete(at)] == [
        (it, "order_status") for it in STATUSES
    ]
    assert await editor.labels(editor.at("web/badge.ts", '"|post"')) == CARRIERS


async def test_completion_guesses_for_a_field_with_no_type(editor, shop):
    shop.write("web/speed.ts", 'export type ShippingSpeed = "slow" | "fast";\n')
    await editor.checked()
    at = editor.type("api/payments.py", "payment.ok", 'payment.shipping_speed == "|"')
    found = [(it.label, it.detail) for it in await editor.complete(at)]
    detail = "ShippingSpeed (inferred, going by names)"
    assert found == [("slow", detail), ("fast", detail)]


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        ("api/payments.py", '"pa|id"'),
        ("api/orders.py", "OrderStatus.PA|ID"),
        ("api/models.py", "|PAID = "),
        ("web/badge.ts", '"paid|"'),
        ("worker/lib.rs", '"|paid"'),
        ("tests/test_orders.py", '"pai|d"'),
        ("db/schema.sql", "'p|aid'"),
        ("semantics.yaml", "pa|id:"),
    ],
)
async def test_each_place_of_a_value_has_its_doc_and_definitions(editor, path, marked):
    at = editor.at(path, marked)
    assert (await editor.hover(at)).splitlines() == [
        '"paid" of order_status',
        "The *money* has come.",
        "",
        "Where an order stands.",
        'Values: "placed", "paid", "shipped", "held"',
    ]
    assert await editor.definitions(at) == DEFINITIONS


async def test_other_words_have_no_hover(editor):
    assert await editor.hover(editor.at("worker/lib.rs", "fn pa|id")) is None
    assert await editor.hover(editor.at("web/badge.ts", '"./ty|pes"')) is None


async def test_references_cross_languages_and_reach_tests(editor):
    at = editor.at("web/badge.ts", '"pa|id"')
    uses = [
        "api/models.py:8 PAID",
        "api/orders.py:10 PAID",
        'api/payments.py:3 "paid"',
        'tests/test_orders.py:5 "paid"',
        'web/badge.ts:4 "paid"',
        'worker/lib.rs:6 "paid"',
    ]
    assert sorted(await editor.references(at)) == uses
    assert sorted(await editor.references(at, True)) == sorted(uses + DEFINITIONS)


async def test_an_inferred_value_leads_to_its_twins_and_uses(editor):
    at = editor.at("web/badge.ts", '"po|st"')
    assert (await editor.hover(at)).startswith('"post" of Carrier (inferred)')
    twins = ['web/types.ts:2 "post"', 'api/models.py:16 "post"']
    assert await editor.definitions(at) == twins
    assert 'web/badge.ts:4 "post"' in await editor.references(at)
    assert await editor.rename(at, "mail") is None


@pytest.mark.parametrize("name", ["neovim@0.11.0", "visual-studio-code"])
async def test_rename_makes_the_edits_of_the_command(shop, tmp_path, name):
    by_command, windows = (
        Shop(tmp_path / "other"),
        FILES["web/badge.ts"].replace("\n", "\r\n"),
    )
    unsaved = "# 🙂\n" + FILES["api/payments.py"]
    for each in (shop, by_command):
        each.write("web/badge.ts", windows)
    by_command.write("api/payments.py", unsaved)
    by_command.run("rename", "order_status.paid", "settled")
    async with opened(shop.root, name) as editor:
        editor.set("api/payments.py", unsaved)
        at = editor.at("api/orders.py", "OrderStatus.PA|ID")
        asked = types.PrepareRenameParams(**at)
        prepared = await editor.client.text_document_prepare_rename_async(asked)
        assert prepared.placeholder == "paid"
        editor.apply(await editor.rename(at, "SETTLED"))
        assert "SETTLED" in editor.text("api/orders.py")
        assert {it: editor.text(it) for it in FILES} == {
            it: by_command.read(it) for it in FILES
        }
        assert shop.read("api/orders.py") == FILES["api/orders.py"]


async def test_a_rename_says_why_it_is_refused_and_what_it_leaves(shop):
    shop.write("README.md", 'An order is "paid" once the money has come.\n')
    async with opened(shop.root) as editor:
        at = editor.at("api/payments.py", '"pa|id"')
        with pytest.raises(JsonRpcException, match="has it already"):
            await editor.rename(at, "shipped")
        await editor.rename(at, "settled")
        assert "left for you to do" in editor.client.messages[-1].message
        assert "README.md:1" in editor.client.log_messages[-1].message


async def test_a_fix_is_a_code_action(editor):
    editor.edit("api/models.py", "    HELD", '    LOST = "lost"\n    HELD')
    editor.edit("web/types.ts", '"held"', '"held" | "lost"')
    editor.edit("db/schema.sql", "'held'", "'held', 'lost'")
    editor.edit("api/payments.py", '"placed"', '"lost"')
    [action] = await editor.actions(
        editor.at("api/orders.py", "order.|status = outcome")
    )
    assert action.title == 'Register "lost" in `order_status`'
    assert not await editor.actions(editor.at("api/orders.py", "def |ship"))
    editor.apply(action.edit)
    await editor.comes_to([])


async def test_a_fix_may_create_a_file(shop):
    target = "generate: [{ language: python, path: api/made.py }]\n"
    shop.write("semantics.yaml", FILES["semantics.yaml"] + target)
    async with opened(shop.root, "visual-studio-code") as editor:
        [action] = await editor.actions(editor.at("semantics.yaml", "api/|made.py"))
        editor.apply(action.edit)
        await editor.comes_to([])
