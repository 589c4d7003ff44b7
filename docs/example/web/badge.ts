import type { Order } from "./order.js";

const COLOURS = {
  pending: "grey",
  paid: "green",
  shipped: "green",
  canceled: "red",
  on_hold: "grey",
} as const;

export function badge(order: Order): { text: string; colour: string } {
  return { text: order.status.replace("_", " "), colour: COLOURS[order.status] };
}
