from dataclasses import dataclass
from enum import StrEnum


class OrderStatus(StrEnum):
    PENDING = "pending"
    PAID = "paid"
    SHIPPED = "shipped"
    CANCELED = "canceled"
    ON_HOLD = "on_hold"


@dataclass
class Order:
    number: int
    cents: int
    status: OrderStatus = OrderStatus.PENDING
