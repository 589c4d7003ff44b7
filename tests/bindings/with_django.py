"""The generated choices and model fields, in Django."""

import io
import sys
import tempfile
import unittest
from pathlib import Path

import django
from django.conf import settings
from django.core import serializers
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.models import F, Max, Q, Value
from django.db.models.functions import Upper
from django.forms import modelform_factory
from generated import shop_frameworks as shop
from generated.shop_frameworks import OrderStatus

MODELS = """
from django.db import models
from generated.shop_frameworks import OrderStatus, OrderStatusField, TolerantOrderStatusField

class Order(models.Model):
    status = OrderStatusField(default=OrderStatus.PENDING)
    plain = models.CharField(max_length=255, choices=OrderStatus.choices, default=OrderStatus.PENDING)
    last = TolerantOrderStatusField(null=True, blank=True)
    replaces = models.ForeignKey("self", models.CASCADE, null=True, blank=True)
"""

folder = unittest.enterModuleContext(tempfile.TemporaryDirectory())
application = Path(folder, "orders")
application.mkdir()
(application / "models.py").write_text(MODELS)
sys.path.append(folder)
settings.configure(
    INSTALLED_APPS=["orders"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
)
django.setup()
call_command("makemigrations", "orders", verbosity=0)
call_command("migrate", verbosity=0)
Order = django.apps.apps.get_model("orders.Order")


def sql(text):
    with connection.cursor() as cursor:
        return [row[0] for row in cursor.execute(text).fetchall()]


def ids(orders):
    return sorted(order.id for order in orders)


class Fields(unittest.TestCase):
    def setUp(self):
        sql("DELETE FROM orders_order")
        for key, text in enumerate(["paid", "canceled", "cancelled", "on_hold"], 1):
            Order.objects.create(id=key)
            sql(f"UPDATE orders_order SET status = '{text}' WHERE id = {key}")

    def test_a_migration_has_plain_fields_and_stays_current(self):
        migration = (application / "migrations/0001_initial.py").read_text()
        self.assertNotIn("generated", migration)
        self.assertEqual(migration.count("models.CharField("), 3)
        self.assertEqual(migration.count("('paid', 'Paid in full')"), 3)
        report = io.StringIO()
        call_command("makemigrations", "--check", stdout=report, skip_checks=False)
        self.assertIn("No changes detected", report.getvalue())

    def test_labels_are_displayed(self):
        order = Order(status=OrderStatus.PAID, plain="on_hold")
        self.assertEqual(order.get_status_display(), "Paid in full")
        self.assertEqual(order.get_plain_display(), "On hold")

    def test_full_clean_refuses_what_is_no_value(self):
        Order(status="paid", plain=OrderStatus.PAID).full_clean()
        with self.assertRaises(ValidationError) as caught:
            Order(status="payed", plain="payed", last="payed").full_clean()
        self.assertCountEqual(caught.exception.error_dict, ["status", "plain", "last"])

    def test_a_stored_alias_is_read_as_its_value(self):
        order = Order.objects.get(id=3)
        self.assertIs(order.status, OrderStatus.CANCELED)
        self.assertEqual(order.get_status_display(), 'Called "off"')
        self.assertIn('"status": "canceled"', serializers.serialize("json", [order]))
        listed = Order.objects.filter(id=3).values_list("status", flat=True)
        self.assertIs(listed.get(), OrderStatus.CANCELED)
        order.full_clean()
        order.save()
        self.assertEqual(
            sql("SELECT status FROM orders_order WHERE id = 3"), ["canceled"]
        )

    def test_filters_find_a_stored_alias(self):
        Order.objects.filter(id=1).update(replaces=3)
        for condition, expected in [
            (Q(status=OrderStatus.PAID), [1]),
            (Q(status=OrderStatus.CANCELED), [2, 3]),
            (Q(status="void"), [2, 3]),
            (Q(status="payed"), []),
            (~Q(status=OrderStatus.CANCELED), [1, 4]),
            (~Q(last=OrderStatus.CANCELED), [1, 2, 3, 4]),
            (Q(last=None), [1, 2, 3, 4]),
            (Q(status__in=["canceled", Value("paid"), None]), [1, 2, 3]),
            (Q(status__in=Order.objects.filter(id=1).values("status")), [1]),
            (Q(status=F("status")), [1, 2, 3, 4]),
            (Q(status__startswith="cancel"), [2, 3]),
            (Q(replaces__status=OrderStatus.CANCELED), [1]),
        ]:
            self.assertEqual(ids(Order.objects.filter(condition)), expected, condition)

    def test_each_way_to_write_stores_only_values(self):
        order = Order.objects.get(id=1)

        def bulk_update(text):
            order.status = text
            Order.objects.bulk_update([order], ["status"])

        for write in [
            lambda text: Order.objects.filter(id=1).update(status=text),
            lambda text: Order.objects.bulk_create([Order(status=text)]),
            bulk_update,
        ]:
            write("void")
            self.assertNotIn("void", sql("SELECT status FROM orders_order"))
            self.assertRaises(shop.DecodeError, write, "payed")
        self.assertEqual(Order.objects.update(last=F("status")), 5)

    def test_a_function_of_the_column_gives_any_text(self):
        loud = Order.objects.annotate(loud=Upper("status"))
        self.assertEqual(loud.get(loud="PAID").loud, "PAID")
        self.assertIs(loud.aggregate(it=Max("status"))["it"], OrderStatus.PAID)

    def test_a_form_offers_the_labels(self):
        form = modelform_factory(Order, fields=["status"])
        page = str(form(instance=Order.objects.get(id=3))["status"])
        self.assertIn('<option value="canceled" selected>Called', page)
        self.assertIs(form({"status": "paid"}).save().status, OrderStatus.PAID)
        self.assertFalse(form({"status": "payed"}).is_valid())

    def test_only_a_tolerant_field_reads_a_newer_value(self):
        sql("UPDATE orders_order SET last = 'refunded' WHERE id = 1")
        order = Order.objects.get(id=1)
        order.full_clean()
        order.save()
        self.assertIsInstance(order.last, shop.UnknownOrderStatus)
        self.assertEqual(order.get_last_display(), "refunded")
        self.assertEqual(ids(Order.objects.filter(last=order.last)), [1])
        self.assertRaises(shop.DecodeError, Order.objects.update, last="refunded")
        sql("UPDATE orders_order SET status = 'refunded' WHERE id = 1")
        self.assertRaises(shop.DecodeError, Order.objects.get, id=1)


unittest.main()
