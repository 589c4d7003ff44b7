version: 1
vocabularies:
  phase:
    values: [v0]
    owners: [app/orders.py::Phase]
    slots: [{ field: stage, of: app/orders.py::Order }]
