"""The generated records and vocabularies, in pydantic's models and in FastAPI."""

import unittest

from fastapi import FastAPI
from fastapi.testclient import TestClient
from generated import parcel_pydantic
from generated.shop_frameworks import Order, OrderStatus, TolerantOrder
from pydantic import BaseModel, TypeAdapter, ValidationError

app = FastAPI()
client = TestClient(app)
ORDER = {"id": 1, "status": "canceled", "lines": []}


class Batch(BaseModel):
    status: OrderStatus
    orders: list[Order]


@app.post("/orders")
def echo(order: Order) -> Order:
    assert isinstance(order["status"], OrderStatus)
    return order


@app.post("/relay")
def relay(order: TolerantOrder) -> TolerantOrder:
    return order


@app.post("/batches/{status}")
def batches(status: OrderStatus, other: OrderStatus, batch: Batch) -> list[OrderStatus]:
    return [status, other, batch.status, batch.orders[0]["status"]]


class Requests(unittest.TestCase):
    def test_an_alias_becomes_its_value_wherever_it_stands(self):
        body = {"status": "void", "orders": [ORDER | {"status": "cancelled"}]}
        response = client.post("/batches/cancelled?other=void", json=body)
        self.assertEqual(response.json(), ["canceled"] * 4)

    def test_absent_and_null_stay_apart(self):
        for order in [ORDER, ORDER | {"past": {"a": None}, "replaces": ORDER}]:
            self.assertEqual(client.post("/orders", json=order).json(), order)

    def test_a_fault_is_reported_at_its_field(self):
        faults = {"status": "payed", "id": 2**53, "past": None, "colour": "red"}
        for field, value in [*faults.items(), ("id", "1")]:
            response = client.post("/orders", json=ORDER | {field: value})
            self.assertEqual(response.status_code, 422)
            self.assertEqual(response.json()["detail"][0]["loc"], ["body", field])

    def test_a_number_is_finite_and_no_boolean(self):
        parcel = {"id": "", "carrier": "post", "grams": 0, "day": None, "stops": []}
        validate = TypeAdapter(parcel_pydantic.Parcel).validate_python
        self.assertEqual(validate(parcel | {"price": 1})["price"], 1.0)
        for price in [float("inf"), float("nan"), True]:
            self.assertRaises(ValidationError, validate, parcel | {"price": price})

    def test_a_tolerant_route_passes_on_what_it_does_not_know(self):
        newer = ORDER | {"status": "refunded", "colour": "red"}
        self.assertEqual(client.post("/relay", json=newer).json(), newer)

    def test_openapi_says_what_may_be_written(self):
        schemas = client.get("/openapi.json").json()["components"]["schemas"]
        self.assertEqual(schemas["OrderStatus"]["enum"], list(OrderStatus))
        order = schemas.get("Order") or schemas["Order-Input"]
        self.assertEqual(order["required"], ["id", "status", "lines"])
        self.assertIs(order["additionalProperties"], False)
        self.assertEqual(order["properties"]["id"]["maximum"], 2**53 - 1)


unittest.main()
