export const ORDER_STATUSES = ["pending", "paid", "shipped", "canceled", "on_hold"] as const;
export type OrderStatus = (typeof ORDER_STATUSES)[number];

export interface Order {
  number: number;
  status: OrderStatus;
}

function isOrderStatus(value: unknown): value is OrderStatus {
  return ORDER_STATUSES.some((status) => status === value);
}

export function parseOrder(text: string): Order {
  const { number, status } = JSON.parse(text) as { number: number; status: unknown };
  if (!isOrderStatus(status)) throw new Error(`order ${number} has an unknown status`);
  return { number, status };
}
