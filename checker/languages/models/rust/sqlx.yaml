library: sqlx
models:
  - { name: query_as, type: "<D, T>(any) -> QueryAs<T>" }
  - { name: QueryAs<T>, extends: own }
  - { name: bind(), of: QueryAs, type: (any) -> Self }
  - { name: [fetch_one(), fetch_optional()], of: QueryAs, type: (any) -> T }
  - { name: [fetch_all(), fetch()], of: QueryAs, type: (any) -> list<T> }
