// Runs the generated TypeScript. `tests/tests/bindings.rs` gives the protocol.

import * as b from "./generated/bindings.js";

declare const process: { argv: string[] };
declare const console: { log(text: string): void };

function attempt(run: () => unknown): unknown {
  try {
    return run();
  } catch (error) {
    if (error instanceof b.RejectedError) return { rejected: error.reason, row: error.row };
    if (error instanceof b.DecodeError) return { bad: error.path };
    throw error;
  }
}

// A part is assignable to its whole, and a guard narrows the other way.
const day: b.AnyDay = b.parseWeekend("sun");
if (!b.isWeekend(day) || b.isDay(day) || b.isCarrier("express")) throw new Error("a guard is wrong");

const routes = [];
for (const from of b.ZONE_VALUES)
  for (const to of b.ZONE_VALUES)
    for (const carrier of b.CARRIER_VALUES)
      for (const size of b.SIZE_VALUES)
        for (const day of b.ANY_DAY_VALUES)
          for (const fragile of [false, true])
            for (const insured of [false, true])
              routes.push(attempt(() => b.route(from, to, carrier, size, day, fragile, insured)));

const parsers = { carrier: b.parseCarrier, hostile: b.parseHostile, parcel: b.parseParcel, odd: b.parseOdd, empty: b.parseEmpty };
const requests = JSON.parse(process.argv[2] ?? "") as [keyof typeof parsers, unknown][];
console.log(
  JSON.stringify({
    hostile: b.HOSTILE_VALUES.map((member) => `${member}`),
    lanes: b.CARRIER_VALUES.map((carrier) => attempt(() => b.carrierToLane(carrier))),
    routes,
    decoded: requests.map(([kind, value]) => attempt(() => parsers[kind](value))),
  }),
);
