"""Orders as JSON, for storage and for the web client."""

import json

from .models import Order
from .semantics import OrderMessage, parse_order_message


def dump(order: Order) -> str:
    message = OrderMessage(number=order.number, cents=order.cents, status=order.status)
    return json.dumps(message)


def load(text: str) -> Order:
    message = parse_order_message(json.loads(text))
    return Order(message["number"], message["cents"], message["status"])
