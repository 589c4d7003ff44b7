"""Decodes each `[type, value]` with pydantic, and reports as `driver.py` does."""

import json
import sys

from generated import parcel_pydantic as b
from pydantic import TypeAdapter, ValidationError


def attempt(adapter, validate, value):
    try:
        return json.loads(adapter.dump_json(validate(value), warnings="error"))
    except ValidationError as error:
        steps = error.errors()[0]["loc"]
        path = (f"[{it}]" if isinstance(it, int) else f".{it}" for it in steps)
        return {"bad": "$" + "".join(path)}


def decode(kind, value):
    adapter = TypeAdapter(getattr(b, kind.title()))
    answer = attempt(adapter, adapter.validate_python, value)
    from_text = attempt(adapter, adapter.validate_json, json.dumps(value))
    assert answer == from_text, (answer, from_text)
    return answer


json.dump([decode(*request) for request in json.loads(sys.argv[1])], sys.stdout)
