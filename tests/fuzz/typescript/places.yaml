version: 1
vocabularies:
  phase:
    values: [v0]
    owners: [app/orders.ts::Phase]
    slots: [{ field: stage, of: app/orders.ts::Order }]
