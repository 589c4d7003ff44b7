"""Runs the generated Python. `tests/tests/bindings.rs` gives the protocol."""

import json
import sys
from itertools import product

from generated import bindings as b


def attempt(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except b.RejectedError as error:
        return {"rejected": error.reason, "row": error.row}
    except b.DecodeError as error:
        return {"bad": error.path}


def route(inputs):
    names = ["from_", "to", "carrier", "size", "day", "fragile", "insured"]
    answer = attempt(b.route, **dict(zip(names, inputs, strict=True)))
    return answer._asdict() if isinstance(answer, b.TableDecision) else answer


assert b.AnyDay.from_weekend(b.Weekend.SUN) is b.AnyDay.SUN
assert b.AnyDay.SAT.to_weekend() is b.Weekend.SAT
assert b.AnyDay.SAT.to_day() is None
assert b.RoadCarrier.from_carrier(b.Carrier.DRONE) is None
assert b.RoadCarrier.POST.to_carrier() is b.Carrier.POST
assert attempt(b.carrier_to_lane, "bicycle") == {"bad": "value"}

flags = [False, True]
inputs = product(b.Zone, b.Zone, b.Carrier, b.Size, b.AnyDay, flags, flags)
report = {
    "hostile": [f"{member}" for member in b.Hostile],
    "lanes": [attempt(b.carrier_to_lane, carrier) for carrier in b.Carrier],
    "routes": [route(each) for each in inputs],
    "decoded": [
        attempt(getattr(b, f"parse_{kind}"), value)
        for kind, value in json.loads(sys.argv[1])
    ],
}
json.dump(report, sys.stdout)
