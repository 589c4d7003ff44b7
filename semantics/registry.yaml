# This repository's registry. It covers the shop in docs/example.
version: 1

scan:
  include: [docs/example]

vocabularies:
  order_status:
    doc: Where an order stands.
    values:
      pending: Waiting for payment.
      paid:
      shipped:
      canceled:
      on_hold: { legacy: Orders that were reviewed by hand still hold it. }
    persisted: true
    # Fields that are annotated with an owner's type are slots without being listed.
    owners:
      - docs/example/api/models.py::OrderStatus
      - docs/example/web/order.ts::ORDER_STATUSES
    slots:
      - { field: status, in: [docs/example/api/wire.py] }
    producers:
      - docs/example/api/models.py::Order
      - docs/example/api/orders.py::*
    interpreters:
      - { site: docs/example/api/mail.py::subject, ignores: [pending, on_hold] }

  badge_colour:
    values: [grey, green, red]
    slots:
      - { returns: docs/example/web/badge.ts::badge, path: [colour] }

projections:
  status_to_colour:
    from: order_status
    to: badge_colour
    map: { pending: grey, paid: green, shipped: green, canceled: red, on_hold: grey }
    owners: [docs/example/web/badge.ts::COLOURS]

floors:
  files: { python: 5, typescript: 2 }
