version: 1
vocabularies:
  phase:
    values: [v0]
    slots:
      - field: phase
      - { argument: to, of: app/shared.ts::move }
      - { field: state, of: app/shared.ts::Ticket }
  level:
    values: [low, high]
    owners: [app/shared.ts::Level, app/shared.ts::LEVELS]
    slots: [{ field: level }]
