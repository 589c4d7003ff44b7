"""The benchmark's other side: prints the seconds that a DBOS workflow of three steps takes on SQLite."""

import sqlite3
import sys
import time
from contextlib import closing

from dbos import DBOS


@DBOS.step()
def step(value: int) -> int:
    return value + 1


@DBOS.workflow()
def workflow() -> int:
    return step(step(step(0)))


path, count = sys.argv[1], int(sys.argv[2])
# WAL lasts in the file. `synchronous` is FULL unless a connection lowers it, which DBOS does not.
with closing(sqlite3.connect(path)) as connection:
    connection.execute("PRAGMA journal_mode = WAL")
DBOS(
    config={
        "name": "benchmark",
        "system_database_url": f"sqlite:///{path}",
        "log_level": "ERROR",
    }
)
DBOS.launch()
workflow()
start = time.perf_counter()
for _ in range(count):
    workflow()
print((time.perf_counter() - start) / count)
DBOS.destroy()
