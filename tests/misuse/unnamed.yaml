version: 1
vocabularies:
  order: { values: [age, -age] }
