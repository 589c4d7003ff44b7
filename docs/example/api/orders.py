"""Every change to an order's status is decided here."""

from .models import Order, OrderStatus

AFTER_PAYMENT = {"succeeded": OrderStatus.PAID, "expired": OrderStatus.CANCELED}


def settle(order: Order, payment: str) -> None:
    order.status = AFTER_PAYMENT.get(payment, order.status)


def ship(order: Order) -> None:
    if order.status != OrderStatus.PAID:
        raise ValueError(f"order {order.number} is {order.status}, not paid")
    order.status = OrderStatus.SHIPPED
