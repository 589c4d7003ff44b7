version: 1
vocabularies:
  phase: { values: [draft, draft] }
  open: { union: [phaze] }
