"""The PostgreSQL that `tests/with-postgres` starts."""

import os
import uuid
from pathlib import Path

import psycopg

GENERATED = Path(__file__).with_name("generated")


def new_database():
    """The address of an empty database."""
    server, name = os.environ["VOCABLE_TEST_POSTGRES"], "shop_" + uuid.uuid4().hex
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"
