# Labels, and every option of a target. `vocable generate --registry shop.yaml` writes its part of `generated/`.
version: 1

vocabularies:
  order_status:
    doc: Where an order stands.
    values:
      pending:
      paid: { label: Paid in full }
      canceled: { aliases: [cancelled, void], label: 'Called "off"' }
      on_hold: { legacy: Old rows hold it. }
  open_status: { subset: { of: order_status, without: [canceled] } }
  # Text that would end a string, a line or a block of SQL.
  mark:
    values:
      "it's": { name: Quote }
      'back\slash\': { name: Backslash }
      "two\r\nlines\u202e": { name: Lines, aliases: ["$$ $_$ -- ; %s :name ?"] }
      café 😀: { name: Coffee }

records:
  order:
    fields:
      id: int
      status: order_status
      lines: { list: line }
      past: { map: { type: order_status, nullable: true }, optional: true }
      replaces: { type: order, optional: true }
  line:
    fields:
      item-name: string
      status: open_status
      options: json

generate:
  - { language: rust, path: generated/shop.rs, tolerant: true, schemars: true }
  - { language: python, path: generated/shop.py, tolerant: true, only: [order] }
  - { language: python, path: generated/shop_frameworks.py, tolerant: true, django: true, sqlalchemy: true, pydantic: true }
  - { language: typescript, path: generated/shop.ts, tolerant: true, zod: true }
  - { language: markdown, path: generated/shop.md, only: [order_status] }
  - language: sql
    path: generated/shop_postgres.sql
    columns: &columns
      orders.status: order_status
      orders.mark: mark
      'Order "Lines".select': open_status
      # The names of these two checks would be the same in their first 63 bytes.
      orders.the_status_that_the_order_had_when_it_was_last_exported_to_a: order_status
      orders.the_status_that_the_order_had_when_it_was_last_exported_to_b: open_status
  - { language: sql, path: generated/shop_sqlite.sql, dialect: sqlite, columns: *columns }
