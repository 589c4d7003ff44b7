from .models import Order


def subject(order: Order) -> str | None:
    """The subject of the mail that tells the customer, if they are told."""
    match order.status:
        case "paid":
            return f"We have your payment for order {order.number}"
        case "shipped":
            return f"Order {order.number} is on its way"
        case "canceled":
            return f"Order {order.number} was canceled"
    return None
