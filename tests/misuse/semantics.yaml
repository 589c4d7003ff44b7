version: 1
vocabularies:
  phase:
    values:
      draft:
      in_review: { aliases: [review] }
      live:
