"""Orders as JSON, for storage and for the web client."""

import json

from .models import Order, OrderStatus


def dump(order: Order) -> str:
    return json.dumps(
        {"number": order.number, "cents": order.cents, "status": order.status.value}
    )


def load(text: str) -> Order:
    row = json.loads(text)
    return Order(row["number"], row["cents"], OrderStatus(row["status"]))
