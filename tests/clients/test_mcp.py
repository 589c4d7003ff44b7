"""`vocable mcp`, through the official client."""

import contextlib
import re

import pytest
from mcp import Client, MCPError, StdioServerParameters
from shop import FILES, VOCABLE

BUDGET = 8000
STATUSES = """\
Where an order stands.
  "placed" Waiting for the money.
  "paid" The *money* has come.
  "shipped"
  "held" Legacy, so read and never written: Orders are no longer held.
"""


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, is_error=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        [block] = result.content
        assert result.is_error == is_error, block.text
        assert len(block.text.encode()) <= BUDGET and "\x1b" not in block.text
        return block.text


@contextlib.asynccontextmanager
async def serving(folder, *flags):
    command = StdioServerParameters(command=VOCABLE, args=["mcp", *flags], cwd=folder)
    async with Client(command) as client:
        yield Agent(client)


async def test_the_tools_are_few_and_only_read(shop):
    async with serving(shop.root) as agent:
        tools = (await agent.client.list_tools()).tools
        assert [it.name for it in tools] == [
            "values",
            "check",
            "explain",
            "impact",
            "rename",
        ]
        assert all(it.annotations.read_only_hint and it.description for it in tools)
        with pytest.raises(MCPError, match="no tool"):
            await agent.client.call_tool("write", {})
        assert "unknown field `file`" in await agent.call("check", True, file="a")
        assert "either `name`" in await agent.call("values", True, path="api/orders.py")
        assert "did you mean `order_status`" in await agent.call(
            "explain", True, topic="order_stats"
        )


async def test_values(shop):
    async with serving(shop.root / "web") as agent:
        assert (await agent.call("values")).startswith(
            "order_status (4 values): Where an order stands."
        )
        for name in (
            "status",
            "Order.status",
            "OrderStatus",
            "order_status",
            "mark.status",
        ):
            assert (await agent.call("values", name=name)).endswith(STATUSES)
        assert '  "courier"' in await agent.call("values", name="carrier")
        assert "no closed set" in await agent.call("values", name="payment")
        assert (await agent.call("values", path="api/payments.py", line=3)).endswith(
            STATUSES
        )
        both = await agent.call("values", path="web/badge.ts", line=4)
        assert STATUSES in both and "Carrier (inferred), at web/types.ts:2" in both
        one = await agent.call(
            "values", path=str(shop.root / "web/badge.ts"), line=4, column=27
        )
        assert one.endswith(STATUSES)
        assert STATUSES in await agent.call("values", path="api/orders.py", line=6)
        assert "has no line 99" in await agent.call(
            "values", True, path="api/orders.py", line=99
        )


async def test_values_keeps_the_fields_of_one_name_apart(shop):
    job = 'from typing import Literal\nclass Task:\n    status: Literal["queued", "done"]\n'
    shop.write(
        "api/jobs.py", job + "class Mail:\n    status: str\nprint(mail.status)\n"
    )
    async with serving(shop.root) as agent:
        own = await agent.call("values", name="Task.status")
        assert '"queued"' in own and "order_status" not in own
        for name in ("Mail.status", "Nothing.status"):
            assert "no closed set" in await agent.call("values", name=name)
        assert "any field called status in worker/**" in await agent.call(
            "values", name="status"
        )
        assert "any field" not in await agent.call("values", path="api/jobs.py", line=6)
        assert (await agent.call("values", name="web/types.ts::OrderStatus")).endswith(
            STATUSES
        )


async def test_check_sees_each_change_on_disk(shop):
    async with serving(shop.root) as agent:
        assert "No errors." in await agent.call("check")
        shop.edit("api/payments.py", '"placed"', '"piad"')
        shop.write("worker/new.py", 'job.status = "lost"\n')
        found = await agent.call("check", paths=["api/payments.py"])
        assert 'did you mean "paid"?' in found and '"lost"' not in found
        assert "2 errors" in found and "1 are in other files" in found
        assert '"lost"' in await agent.call("check", paths=["worker"])
        assert "Nothing in" in await agent.call("check", paths=["tests/test_orders.py"])
        assert "there is no `api/gone.py`" in await agent.call(
            "check", True, paths=["api/gone.py"]
        )
        shop.edit("semantics.yaml", "infer: true", "rules: { unregistered-value: off }")
        assert "loosened-policy" in await agent.call("check", base="main")


async def test_the_other_tools_say_what_the_commands_do_and_write_nothing(shop):
    async with serving(shop.root) as agent:
        assert await agent.call("explain", topic="order_status.paid") == shop.run(
            "explain", "order_status.paid"
        )
        patch = await agent.call("rename", subject="order_status.paid", new="settled")
        assert patch.startswith("Would rename") and '+    SETTLED = "settled"' in patch
        assert shop.git("status", "--porcelain") == ""
        shop.edit("semantics.yaml", "      shipped:\n", "")
        assert await agent.call("impact") == shop.run("diff", "--base", "HEAD")
        assert "api/orders.py:11" in await agent.call("impact")


async def test_a_long_answer_comes_in_pages(shop):
    shop.write("worker/many.py", "".join(f'job.status = "é{n}"\n' for n in range(150)))
    async with serving(shop.root) as agent:
        first = await agent.call("check")
        count = int(re.search(r"\[Page 1 of (\d+)\.", first)[1])
        pages = [await agent.call("check", page=n + 1) for n in range(count)]
        assert "150 errors" in first and "".join(pages).count("error[") == 150
        assert "no page" in await agent.call("check", True, page=count + 1)


async def test_it_reads_nothing_outside_the_root(shop, tmp_path):
    (tmp_path / "beside").mkdir()
    (tmp_path / "beside/hidden.py").write_text('job.status = "secret"\n')
    (tmp_path / "beside/more.yaml").write_text("secret: 1\n")
    (shop.root / "worker/file.py").symlink_to(tmp_path / "beside/hidden.py")
    (shop.root / "worker/folder").symlink_to(tmp_path / "beside")
    assert "secret" in shop.run("check")
    async with serving(shop.root) as agent:
        found = await agent.call("check")
        assert found.count("it is outside the root") == 2
        for path in (
            "../beside/hidden.py",
            "worker/file.py",
            str(tmp_path / "beside/hidden.py"),
        ):
            found += await agent.call("values", True, path=path, line=1)
        shop.commit()
        found += await agent.call("check", base="HEAD")
        shop.write(
            "semantics.yaml",
            FILES["semantics.yaml"] + "include: [../beside/more.yaml]\n",
        )
        found += await agent.call("check", True)
        assert "secret" not in found and "folder/hidden" not in found


async def test_nor_does_it_read_a_commits_files_outside_the_root(shop):
    shop.write("secret.yaml", "secret: 1\n")
    shop.write("web/semantics.yaml", "version: 1\ninclude: [../secret.yaml]\n")
    shop.commit()
    shop.write("web/semantics.yaml", "version: 1\n")
    async with serving(shop.root / "web") as agent:
        assert "outside the root" in await agent.call("impact", True)


async def test_a_registry_that_it_was_given_may_be_elsewhere(shop, tmp_path):
    elsewhere = (shop.root / "semantics.yaml").rename(tmp_path / "elsewhere.yaml")
    async with serving(shop.root, "--root", ".", "--registry", str(elsewhere)) as agent:
        assert (await agent.call("values", name="order_status")).endswith(STATUSES)
