// An old reader. `tests/tests/tolerant.rs` gives the protocol.

import * as shop from "./generated/shop.js";

declare const process: { argv: string[] };

export function cannotBeForged(other: shop.UnknownOpenStatus, either: shop.TolerantOrderStatus) {
  // @ts-expect-error Only the parser makes an unknown value.
  const known: shop.UnknownOrderStatus = "paid";
  // @ts-expect-error What a subset does not know, its whole may.
  const borrowed: shop.UnknownOrderStatus = other;
  // @ts-expect-error It may be unknown.
  const unproved: shop.OrderStatus = either;
  return [known, borrowed, unproved];
}

function read(message: unknown) {
  const byZod = shop.tolerantOrderSchema.safeParse(message);
  try {
    const order = shop.parseTolerantOrder(message);
    const seen = (it: shop.TolerantOrder) => ({ encoded: it, known: shop.isOrderStatus(it.status) });
    return [seen(order), byZod.data && seen(byZod.data)];
  } catch (error) {
    if (!(error instanceof shop.DecodeError) || byZod.success) throw error;
    return [{ bad: error.path }];
  }
}

const hostile = '{"item-name":"","status":"paid","options":null,"__proto__":{"a":1}}';
if (JSON.stringify(shop.parseTolerantLine(JSON.parse(hostile))) !== hostile) throw new Error("a field was lost");

console.log(JSON.stringify(JSON.parse(process.argv[2] ?? "").map(read)));
