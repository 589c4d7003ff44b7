"""Says which values a JSON Schema's definitions accept."""

import json
import sys

from jsonschema import Draft202012Validator

schema, requests = map(json.loads, sys.argv[1:])
Draft202012Validator.check_schema(schema)
verdicts = [
    Draft202012Validator({**schema, "$ref": f"#/$defs/{kind}"}).is_valid(value)
    for kind, value in requests
]
json.dump(verdicts, sys.stdout)
