from dataclasses import dataclass

from .semantics import OrderStatus


@dataclass
class Order:
    number: int
    cents: int
    status: OrderStatus = OrderStatus.PENDING
