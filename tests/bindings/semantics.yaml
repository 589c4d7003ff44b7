# Every feature of the generator, with names and prose chosen to trip it. `generated/` is its output.
version: 1

vocabularies:
  zone: { values: [z0, z1, z2, z3, z4, z5, z6, z7, z8, z9] }
  carrier:
    doc: Who takes the parcel.
    values:
      post: The national service.
      courier: { aliases: [express, same-day] }
      freight:
      drone: { legacy: The trial has ended. }
      locker: { external: The partner books it. }
  size: { values: [xs, s, m, l, xl, i, o, pallet] }
  day: { values: [mon, tue, wed, thu, fri] }
  weekend: { values: [sat, sun] }
  any_day: { union: [day, weekend] }
  road_carrier: { subset: { of: carrier, without: [drone, locker] } }
  lane: { values: [slow, fast, manual] }

  hostile:
    doc: |
      Closes */ and """ and ''' early, holds \N{x}, <b>, [link], `tick and @ts-nocheck.

          assert!(false);
      ```
      - a list
      that goes on\
    values:
      ok: '$& ${x} {0} %s'
      error:
      Self:
      true:
      type:
      title:
      toString:
      prototype:
      "20": { name: Twenty }
      "3": { name: Three }
      "{x}": { name: Braces }
      "a|b`c": { name: Markup }
      "\"\\\n\u2028\u202e": { name: Escapes }
      café 😀: { name: Coffee }
  # These hide names that the bindings need.
  result: { values: [some, none] }
  option: { values: [only] }
  error: { values: [err] }
  map: { values: [ok] }

projections:
  carrier_to_lane:
    doc: The usual lane of a carrier.
    from: carrier
    to: lane
    map: { post: slow, courier: fast, freight: slow, locker: manual }
    rejects: [drone]
  import: { from: result, to: option, map: { some: only, none: only } }

tables:
  route:
    doc: Which lane a parcel takes.
    inputs: { from: zone, to: zone, carrier: carrier, size: size, day: any_day, fragile: bool, insured: bool }
    output: lane
    rows:
      - { id: closed, when: { day: sun, carrier: [post, freight] }, reject: 'Nobody works on "Sunday" {day}.' }
      - { id: island, when: { to: [z8, z9], insured: false }, then: manual, because: A ferry needs cover. }
      - { id: glass, when: { fragile: true, size: [l, xl, pallet] }, then: manual }
      - { id: local, when: { from: [z0, z1, z2], to: [z0, z1, z2], day: [mon, tue, wed, thu, fri] }, then: fast }
      - { id: heavy, when: { size: pallet }, then: slow, because: "It needs\na lift." }
      - { id: saturday, when: { day: sat, from: [z1, z3, z5, z7] }, then: { project: carrier_to_lane, input: carrier } }
      - { id: small, when: { size: [xs, s, i, o], fragile: false, insured: true }, then: fast }
      - { id: loose, when: { fragile: false }, then: { project: carrier_to_lane, input: carrier }, because: As usual. }
      - { id: rest, when: { fragile: true }, then: slow }
  constant:
    inputs: { ignored: bool, type: hostile }
    output: result
    rows: [{ id: always, then: some }]

records:
  parcel:
    doc: One parcel, with all that is packed in it.
    fields:
      id: { type: string, doc: The label's number. }
      carrier: carrier
      grams: int
      price: float
      fragile: { type: bool, optional: true }
      note: { type: string, optional: true, nullable: true }
      day: { type: any_day, nullable: true }
      stops: { list: stop }
      marks: { map: { list: { type: size, nullable: true } }, optional: true }
      inner: { type: parcel, optional: true }
      extra: { type: json, optional: true }
  stop:
    fields: { zone: zone }
  odd:
    fields:
      class: result
      self: { type: hostile, optional: true }
      content-type: string
      __proto__: { type: int, optional: true, name: proto }
      "2": { type: bool, optional: true, name: two }
      constructor: { type: string, optional: true }
  empty: {}

generate:
  - { language: rust, path: generated/bindings.rs, schemars: true }
  - { language: python, path: generated/bindings.py }
  - { language: typescript, path: generated/bindings.ts }
  - { language: json-schema, path: generated/bindings.json }
  - { language: markdown, path: generated/bindings.md }
  - { language: python, path: generated/parcel_pydantic.py, only: [parcel, odd, empty], pydantic: true }
  - { language: typescript, path: generated/parcel_zod.ts, only: [parcel, empty], zod: true }
