"""What cancelling a task does at each stage of an asyncio turn."""

import asyncio
from pathlib import Path

from vocable_runtime import AsyncProvider, AsyncRuntime

DONE = {"kind": "completed"}


class Stage:
    """A coroutine that waits until it is cancelled, and then takes time to clean up."""

    def __init__(self):
        self.reached = asyncio.Event()
        self.has_cleaned_up = False

    async def __call__(self, _):
        self.reached.set()
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.2)
            self.has_cleaned_up = True


class Mail(AsyncProvider):
    refuses_repeats = True

    def __init__(self):
        self.stage, self.sent = Stage(), []

    async def run(self, effect):
        self.sent.append(effect["key"])
        await self.stage(effect)

    async def read_back(self, effect):
        return {"outcome": "committed" if effect["key"] in self.sent else "absent"}


async def done(_):
    return DONE


async def cancel(work, reached):
    task = asyncio.create_task(work)
    await reached
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()


async def exists(name):
    while not Path(name).exists():
        await asyncio.sleep(0.02)


async def main():
    mail = Mail()
    async with AsyncRuntime(providers={"mail": mail}) as runtime:

        async def goal(name, todos=1, **settings):
            await runtime.create_goal(name, settings)
            for _ in range(todos):
                await runtime.add_todo(name, {"text": "work"})

        async def was_released(name):
            [record], [todo] = (
                await runtime.turn_records(name),
                await runtime.todos(name),
            )
            assert (record["result_kind"], todo["status"]) == ("cancelled", "open")
            assert await runtime.holders(name) == []

        for name, start in [
            ("turn", lambda host: runtime.run_turn("turn", "py", "1", host)),
            ("loop", lambda host: runtime.loop("loop", "py", host)),
        ]:
            await goal(name)
            await cancel(start(stage := Stage()), stage.reached.wait())
            assert stage.has_cleaned_up
            await was_released(name)
            assert (await runtime.loop(name, "py", done)).finished

        async def stubborn(work):
            try:
                await stage(work)
            except asyncio.CancelledError:
                return {**DONE, "cost_usd": 2}

        await goal("stubborn")
        stage = Stage()
        await cancel(
            runtime.run_turn("stubborn", "py", "1", stubborn), stage.reached.wait()
        )
        await was_released("stubborn")
        assert (await runtime.turn_records("stubborn"))[0]["usage"] == {"cost_usd": 2}

        await goal("validating", validator="touch validating; sleep 60")
        await cancel(
            runtime.run_turn("validating", "py", "1", done), exists("validating")
        )
        await was_released("validating")

        async def mailing(_):
            return {**DONE, "effects": [{"provider": "mail", "payload": 1}]}

        await goal("effect")
        await cancel(
            runtime.run_turn("effect", "py", "1", mailing), mail.stage.reached.wait()
        )
        resumed = await runtime.run_turn("effect", "py", "1", Stage())
        assert (resumed.settlement["result_kind"], len(mail.sent)) == ("completed", 1)

        await goal("waiting", todos=0)
        await cancel(runtime.loop("waiting", "py", done, wait=True), asyncio.sleep(0.3))

        await goal("person")
        turn = asyncio.create_task(
            runtime.run_turn("person", "py", "1", stage := Stage())
        )
        await stage.reached.wait()
        await runtime.cancel_turn("person", {"todo": "t1"})
        assert (await turn).settlement["result_kind"] == "cancelled"
        assert stage.has_cleaned_up

        together = asyncio.Barrier(12)

        async def meet(_):
            await together.wait()
            return DONE

        await goal("many", todos=12, max_failures=12)
        await asyncio.gather(
            *(runtime.run_turn("many", f"a{n}", "1", meet) for n in range(12))
        )
        assert await runtime.todos("many") == []
    print("all held")


asyncio.run(main())
