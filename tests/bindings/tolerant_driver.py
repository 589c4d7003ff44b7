"""An old reader. `tests/tests/tolerant.rs` gives the protocol."""

import copy
import json
import pickle
import sys
from unittest import TestCase

from generated import shop, shop_frameworks
from pydantic import TypeAdapter, ValidationError

for text in ["paid", "cancelled", shop.OrderStatus.PAID]:
    TestCase().assertRaises(ValueError, shop.UnknownOrderStatus, text)

unknown = shop.UnknownOrderStatus("refunded")
assert (unknown, unknown.value, unknown.label) == ("refunded",) * 3
assert type(copy.deepcopy(unknown)) is shop.UnknownOrderStatus
# As if the program that unpickles it had learnt the value.
pickled = pickle.dumps(unknown, protocol=0).replace(b"refunded", b"cancelled")
assert pickle.loads(pickled) is shop.OrderStatus.CANCELED
# What a subset does not know, its whole may.
narrow = shop.parse_tolerant_open_status("canceled")
assert type(narrow) is shop.UnknownOpenStatus
assert shop.parse_tolerant_order_status(narrow) is shop.OrderStatus.CANCELED

adapter = TypeAdapter(shop_frameworks.TolerantOrder)


def seen(module, order, text):
    known = isinstance(order["status"], module.OrderStatus)
    assert known or isinstance(order["status"], module.UnknownOrderStatus)
    return {"encoded": json.loads(text), "known": known}


def read(message):
    try:
        order = shop.parse_tolerant_order(message)
    except shop.DecodeError as error:
        TestCase().assertRaises(ValidationError, adapter.validate_python, message)
        return [{"bad": error.path}]
    validated = [
        adapter.validate_python(message),
        adapter.validate_json(json.dumps(message)),
    ]
    return [seen(shop, order, json.dumps(order))] + [
        seen(shop_frameworks, it, adapter.dump_json(it, warnings="error"))
        for it in validated
    ]


json.dump([read(message) for message in json.loads(sys.argv[1])], sys.stdout)
