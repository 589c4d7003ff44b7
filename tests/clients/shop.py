"""A small project in three languages, and the command that checks it."""

import json
import os
import subprocess

VOCABLE = os.environ["VOCABLE"]

FILES = {
    ".gitignore": "build/\n",
    "semantics.yaml": """\
version: 1
infer: true
vocabularies:
  order_status:
    doc: Where an order stands.
    values:
      placed: Waiting for the money.
      paid: The *money* has come.
      shipped:
      held: { legacy: Orders are no longer held. }
    owners:
      - api/models.py::OrderStatus
      - web/types.ts::OrderStatus
      - db/schema.sql::orders.status
    slots:
      - { field: status, of: api/models.py::Order }
      - { field: status, in: [worker/**] }
""",
    "api/models.py": """\
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class OrderStatus(StrEnum):
    PLACED = "placed"
    PAID = "paid"
    SHIPPED = "shipped"
    HELD = "held"


@dataclass
class Order:
    status: str
    carrier: Literal["post", "courier"] = "post"
""",
    "api/payments.py": """\
def outcome(payment):
    if payment.ok:
        return "paid"
    return "placed"
""",
    "api/orders.py": """\
from .models import Order, OrderStatus
from .payments import outcome


def settle(order: Order, payment):
    order.status = outcome(payment)


def ship(order: Order):
    if order.status == OrderStatus.PAID:
        order.status = "shipped"
        order.carrier = "courier"
""",
    "web/types.ts": """\
export type OrderStatus = "placed" | "paid" | "shipped" | "held";
export type Carrier = "post" | "courier";
export interface Order {
  status: OrderStatus;
  carrier: Carrier;
}
export function mark(order: Order, status: OrderStatus) {
  order.status = status;
}
""",
    "web/badge.ts": """\
import { mark, type Order } from "./types";

export function isDone(order: Order) {
  return order.status === "paid" && order.carrier === "post";
}
export const reopen = (order: Order) => mark(order, "placed");
""",
    "worker/lib.rs": """\
pub struct Job {
    pub status: &'static str,
}

pub fn paid() -> Job {
    Job { status: "paid" }
}
""",
    "db/schema.sql": """\
CREATE TABLE orders (
  status text CHECK (status IN ('placed', 'paid', 'shipped', 'held'))
);
""",
    "tests/test_orders.py": """\
from api.models import Order


def test_paid(order: Order):
    assert order.status == "paid"
""",
}


class Shop:
    def __init__(self, root):
        self.root = root
        for path, text in FILES.items():
            self.write(path, text)
        self.git("init", "--initial-branch", "main")
        self.commit()

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def git(self, *words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", *who, *words]
        return subprocess.check_output(command, cwd=self.root, env=env, text=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message", "Change")

    def run(self, *words):
        done = subprocess.run(
            [VOCABLE, *words],
            cwd=self.root,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    def findings(self):
        return json.loads(self.run("--format", "json"))["findings"]
