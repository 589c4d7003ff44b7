version: 1
vocabularies:
  phase:
    values: [v0]
    slots:
      - field: phase
      - { argument: to, of: app/shared.py::move }
      - { field: state, of: app/shared.py::Ticket }
  level:
    values: [low, high]
    owners: [app/shared.py::Level, app/shared.py::LEVELS]
    slots: [{ field: level }]
