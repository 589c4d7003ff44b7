"""The generated column types, in SQLAlchemy and Alembic."""

import pickle
import unittest
import warnings

import psycopg
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata, produce_migrations
from alembic.autogenerate import render_python_code as render
from alembic.migration import MigrationContext
from alembic.operations import Operations
from generated import shop_frameworks as shop
from generated.shop_frameworks import OrderStatus
from server import GENERATED, new_database
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

warnings.simplefilter("error", sa.exc.SAWarning)


class Columns:
    native = False

    def setUp(self):
        class Base(DeclarativeBase):
            pass

        class Order(Base):
            __tablename__ = "purchases"
            id: Mapped[int] = mapped_column(primary_key=True)
            status: Mapped[OrderStatus] = mapped_column(
                shop.OrderStatusType(native=self.native), default=OrderStatus.PENDING
            )
            last: Mapped[shop.TolerantOrderStatus | None] = mapped_column(
                shop.TolerantOrderStatusType(native=self.native)
            )

        self.Order, engine = Order, self.engine()
        self.addCleanup(engine.dispose)
        Base.metadata.create_all(engine)
        self.session = self.enterContext(Session(engine))
        rows = "(11, 'paid'), (12, 'canceled'), (13, 'cancelled'), (14, 'on_hold')"
        self.sql(f"INSERT INTO purchases (id, status) VALUES {rows}")

    def sql(self, text):
        return self.session.execute(sa.text(text))

    def ids(self, condition):
        return sorted(self.session.scalars(sa.select(self.Order.id).where(condition)))

    def test_it_stores_values_and_not_names(self):
        given = [OrderStatus.ON_HOLD, "paid", "void"]
        self.session.add_all([self.Order(), *(self.Order(status=it) for it in given)])
        self.session.flush()
        stored = self.sql(
            "SELECT status FROM purchases WHERE id NOT BETWEEN 11 AND 14 ORDER BY id"
        )
        self.assertEqual(
            stored.scalars().all(), ["pending", "on_hold", "paid", "canceled"]
        )

    def test_it_refuses_what_is_no_value(self):
        for column in ["status", "last"]:
            for value in ["payed", "PAID", "", 1, shop.UnknownOpenStatus("payed")]:
                with self.assertRaisesRegex(sa.exc.StatementError, "order_status") as e:
                    self.session.execute(sa.update(self.Order).values({column: value}))
                self.assertIsInstance(e.exception.orig, shop.DecodeError)

    def test_a_stored_alias_is_read_as_its_value(self):
        self.assertIs(self.session.get(self.Order, 13).status, OrderStatus.CANCELED)

    def test_comparisons_find_a_stored_alias(self):
        status, last = self.Order.status, self.Order.last
        for condition, expected in [
            (status == OrderStatus.PAID, [11]),
            (status == OrderStatus.CANCELED, [12, 13]),
            (status == "void", [12, 13]),
            (status != OrderStatus.CANCELED, [11, 14]),
            (~(status == OrderStatus.CANCELED), [11, 14]),
            (status.in_({OrderStatus.CANCELED, OrderStatus.PAID}), [11, 12, 13]),
            (status.in_([]), []),
            (status.not_in(["canceled"]), [11, 14]),
            (status.in_(sa.select(status).where(self.Order.id == 11)), [11]),
            (status.is_not_distinct_from(OrderStatus.CANCELED), [12, 13]),
            (last.is_distinct_from(OrderStatus.CANCELED), [11, 12, 13, 14]),
            (last.is_(None), [11, 12, 13, 14]),
            (status.like("cancel%"), [12, 13]),
            (status + "!" == "paid!", [11]),
        ]:
            self.assertEqual(self.ids(condition), expected, str(condition))

    def test_an_update_rewrites_stored_aliases(self):
        loaded = self.session.get(self.Order, 13)
        update = sa.update(self.Order).where(self.Order.status == OrderStatus.CANCELED)
        self.session.execute(update.values(status="canceled", last=OrderStatus.PAID))
        self.assertIs(loaded.last, OrderStatus.PAID)
        self.assertEqual(self.ids(sa.text("status = 'canceled'")), [12, 13])

    def test_only_a_tolerant_column_reads_a_newer_value(self):
        self.sql("UPDATE purchases SET last = 'refunded' WHERE id = 11")
        unknown = self.session.get(self.Order, 11).last
        self.assertIsInstance(unknown, shop.UnknownOrderStatus)
        self.session.get(self.Order, 12).last = unknown
        self.assertEqual(self.ids(self.Order.last == unknown), [11, 12])
        self.sql("UPDATE purchases SET status = 'refunded' WHERE id = 14")
        self.assertRaises(shop.DecodeError, self.session.get, self.Order, 14)

    def test_alembic_writes_a_migration_that_runs_and_then_finds_no_change(self):
        metadata = self.Order.metadata
        with_bindings = {"generated": __import__("generated")}
        for hook, imported in [(shop.render_item, {}), (None, with_bindings)]:
            self.sql("DROP TABLE purchases")
            context = MigrationContext.configure(self.session.connection())
            steps = produce_migrations(context, metadata).upgrade_ops
            code = render(steps, render_item=hook, migration_context=context)
            names = {"sa": sa, "op": Operations(context), **imported}
            names["postgresql"] = sa.dialects.postgresql
            exec(f"if True:\n    {code}", names)  # noqa: S102
            self.assertEqual(compare_metadata(context, metadata), [])
            [column] = sa.inspect(context.bind).get_columns("purchases")[1:2]
            self.assertEqual(getattr(column["type"], "name", None), self.type_name)

    def test_a_type_can_be_pickled(self):
        kind = self.Order.__table__.c.status.type
        self.assertEqual(repr(pickle.loads(pickle.dumps(kind))), repr(kind))


class Sqlite(Columns, unittest.TestCase):
    # It means nothing here, so that one model serves both databases.
    native, type_name = True, None

    def engine(self):
        return sa.create_engine("sqlite://")


class PostgresText(Columns, unittest.TestCase):
    type_name = None

    def engine(self):
        address = new_database()
        script = (GENERATED / "shop_postgres.sql").read_text(encoding="utf-8")
        with psycopg.connect(address) as connection:
            connection.execute(script.partition("ALTER TABLE")[0])
            connection.execute("ALTER TYPE order_status ADD VALUE 'refunded'")
        return sa.create_engine(address.replace("postgres:", "postgresql+psycopg:"))


class PostgresEnum(PostgresText):
    native, type_name = True, "order_status"


unittest.main()
