# This repository's registry. It covers the shop in docs/example, the runtime and its clients.
version: 1
use: [agent]

scan:
  include: [docs/example, runtime]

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
    # No slot is listed: whatever is annotated with the generated type is one.
    producers:
      - docs/example/api/models.py::Order
      - docs/example/api/orders.py::*
    interpreters:
      - { site: docs/example/api/mail.py::subject, ignores: [pending, on_hold] }

  badge_colour:
    values: [grey, green, red]

projections:
  status_to_colour:
    from: order_status
    to: badge_colour
    map: { pending: grey, paid: green, shipped: green, canceled: red, on_hold: grey }

tables:
  after_payment:
    doc: Where an order stands once its payment has ended.
    inputs: { status: order_status, succeeded: bool }
    output: order_status
    rows:
      - { id: paid, when: { status: pending, succeeded: true }, then: paid }
      - { id: lapsed, when: { status: pending }, then: canceled, because: The payment failed. }
      - { id: late, reject: Only a pending order takes a payment. }

records:
  order_message:
    doc: An order, as it is stored and sent to the web client.
    fields: { number: int, cents: int, status: order_status }

generate:
  - { language: python, path: docs/example/api/semantics.py, only: [after_payment, order_message] }
  - { language: typescript, path: docs/example/web/semantics.ts, only: [status_to_colour, order_message] }
  - { language: markdown, path: docs/example/glossary.md, only: [after_payment, status_to_colour, order_message] }
  - language: python
    path: runtime/hosts/python/vocable_runtime/agent.py
    only: &protocol
      [command_kind, query_kind, attempt_method, change_params, query_params, attempt_params, attempt_step, failure,
       goal, create_goal, update_goal, declare_capabilities, add_todo, update_todo, complete_todo, drop_todo,
       reopen_todo, open_gate, decide_gate, lease, holder, acquire_lease, renew_lease, transfer_lease, release_lease,
       spend, void_spend, turn_result, unsettled_turn, cancel_turn, resolve_effect, repair_hint, history_entry, audit,
       status_report, correct_summary, charge_run, turn_record, told_event, loop_step]
  - { language: typescript, path: runtime/hosts/typescript/src/agent.ts, only: *protocol }

floors:
  files: { python: 9, typescript: 5, rust: 50 }
  producers: { order_status: 5, goal_status: 5, todo_status: 10, gate_status: 3, host_result_kind: 4,
               effect_outcome: 7, command_kind: 25, query_kind: 20, error_code: 6, store_outcome: 3 }
