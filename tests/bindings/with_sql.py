"""The generated SQL, in real databases."""

import sqlite3
import unittest

import psycopg
from generated.shop_frameworks import Mark, OrderStatus
from server import GENERATED, new_database

LONG = "the_status_that_the_order_had_when_it_was_last_exported_to_"
TABLES = f'''
    CREATE TABLE orders (status text, mark text, {LONG}a text, {LONG}b text);
    CREATE TABLE "Order ""Lines""" ("select" text);
    INSERT INTO orders (status) VALUES ('cancelled'), ('on_hold');
'''
MARKS = [*(mark.value for mark in Mark), "$$ $_$ -- ; %s :name ?"]


class Checks:
    def prepare(self, name):
        self.script = (GENERATED / name).read_text(encoding="utf-8")
        self.apply(TABLES)
        self.apply(self.script)

    def takes(self, column, value, table="orders"):
        insert = f"INSERT INTO {table} ({column}) VALUES ({self.placeholder})"
        try:
            self.database.execute(insert, [value])
        except self.refusal:
            return False
        return True

    def test_values_aliases_and_null_can_be_stored(self):
        for value in [*(status.value for status in OrderStatus), "void", None]:
            self.assertTrue(self.takes("status", value), value)

    def test_nothing_else_can(self):
        for value in ["payed", "PAID", "paid ", ""]:
            self.assertFalse(self.takes("status", value), value)
        with self.assertRaisesRegex(self.refusal, "orders_status_values"):
            self.database.execute("UPDATE orders SET status = 'payed'")

    def test_text_stays_text(self):
        for mark in MARKS:
            self.assertTrue(self.takes("mark", mark), mark)
            self.assertFalse(self.takes("mark", mark[:-1]), mark)
        self.assertTrue(self.takes('"select"', "paid", '"Order ""Lines"""'))
        self.assertFalse(self.takes('"select"', "canceled", '"Order ""Lines"""'))

    def test_long_names_keep_their_own_checks(self):
        self.assertTrue(self.takes(LONG + "a", "canceled"))
        self.assertFalse(self.takes(LONG + "a", "payed"))
        self.assertFalse(self.takes(LONG + "b", "canceled"))

    def test_a_newer_file_replaces_the_checks(self):
        self.apply(self.script.replace("'void'", "'refunded'"))
        self.assertTrue(self.takes("status", "refunded"))
        self.assertFalse(self.takes("status", "void"))

    def test_a_missing_column_is_an_error(self):
        with self.assertRaisesRegex(Exception, "state"):
            self.apply(self.script.replace('"status"', '"state"'))


class Sqlite(Checks, unittest.TestCase):
    placeholder, refusal = "?", sqlite3.IntegrityError

    def setUp(self):
        self.database = sqlite3.connect(":memory:")
        self.addCleanup(self.database.close)
        self.apply = self.database.executescript
        self.prepare("shop_sqlite.sql")


class Postgres(Checks, unittest.TestCase):
    placeholder, refusal = "%s", psycopg.errors.CheckViolation

    def setUp(self):
        self.database = psycopg.connect(new_database(), autocommit=True)
        self.addCleanup(self.database.close)
        self.apply = self.database.execute
        self.prepare("shop_postgres.sql")

    def labels(self, name):
        query = f"SELECT enum_range(NULL::{name})::text[]"
        return self.database.execute(query).fetchone()[0]

    def test_a_type_has_each_spelling_however_strings_are_read(self):
        self.assertCountEqual(self.labels("mark"), MARKS)
        self.apply("DROP TYPE mark; SET standard_conforming_strings = off")
        # A new type can be used in the transaction that makes it.
        self.apply(self.script + "SELECT 'it''s'::mark")
        self.assertCountEqual(self.labels("mark"), MARKS)

    def test_a_newer_file_adds_to_a_type_and_takes_nothing_away(self):
        before = self.labels("order_status")
        self.apply(self.script.replace("'void'", "'refunded'"))
        self.assertEqual(self.labels("order_status"), [*before, "refunded"])

    def test_a_row_that_does_not_fit_stops_it(self):
        with self.assertRaises(self.refusal):
            self.apply(self.script.replace("'cancelled'", "'refunded'"))


unittest.main()
