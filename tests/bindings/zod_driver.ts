// Decodes each `[type, value]` with zod, and reports as `driver.ts` does. It compiles only if the types agree.

import * as z from "zod";
import * as b from "./generated/parcel_zod.js";
import * as shop from "./generated/shop.js";

declare const process: { argv: string[] };

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
export const areSame: [
  Same<z.infer<typeof b.carrierSchema>, b.Carrier>,
  Same<z.input<typeof b.carrierSchema>, b.Carrier | "express" | "same-day">,
  Same<z.infer<typeof b.sizeSchema>, b.Size>,
  Same<z.infer<typeof b.parcelSchema>, b.Parcel>,
  Same<z.infer<typeof b.emptySchema>, b.Empty>,
  Same<z.infer<typeof shop.orderSchema>, shop.Order>,
  Same<z.infer<typeof shop.tolerantOrderStatusSchema>, shop.TolerantOrderStatus>,
  Same<z.infer<typeof shop.tolerantOrderSchema>, shop.TolerantOrder>,
] = [true, true, true, true, true, true, true, true];

function expect(found: unknown, expected: unknown) {
  if (JSON.stringify(found) !== JSON.stringify(expected)) throw new Error(`${JSON.stringify(found)} is unexpected`);
}

expect(z.toJSONSchema(shop.orderStatusSchema).enum, shop.ORDER_STATUS_VALUES);
expect(z.toJSONSchema(shop.orderSchema).required, ["id", "status", "lines"]);
expect(shop.orderSchema.pick({ status: true }).parse({ status: "cancelled" }), { status: "canceled" });
expect(shop.lineSchema.safeParse({ "item-name": "tea", status: "paid" }).success, false);
expect(z.object({ status: shop.orderStatusSchema }).safeParse({}).success, false);
expect(z.object({ status: shop.orderStatusSchema.exactOptional() }).parse({}), {});
expect(Object.values(shop.ORDER_STATUS_LABELS), ["Pending", "Paid in full", 'Called "off"', "On hold"]);

const schemas = { carrier: b.carrierSchema, parcel: b.parcelSchema, empty: b.emptySchema };

function decode([kind, value]: [keyof typeof schemas, unknown]) {
  const result = schemas[kind].safeParse(value);
  const issue = result.error?.issues[0];
  if (!issue) return result.data;
  const steps = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys : [])];
  return { bad: `$${steps.map((it) => (typeof it === "number" ? `[${it}]` : `.${String(it)}`)).join("")}` };
}

console.log(JSON.stringify(JSON.parse(process.argv[2] ?? "").map(decode)));
