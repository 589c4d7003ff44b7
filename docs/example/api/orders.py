"""Every change to an order's status is decided here."""

from .models import Order
from .semantics import OrderStatus, after_payment


def settle(order: Order, succeeded: bool) -> None:
    order.status = after_payment(status=order.status, succeeded=succeeded).value


def ship(order: Order) -> None:
    if order.status != OrderStatus.PAID:
        raise ValueError(f"order {order.number} is {order.status}, not paid")
    order.status = OrderStatus.SHIPPED
