library: sqlx
models:
  - { name: [query_as, query_as_with], type: "<D, T>(*any) -> QueryAs<D, T>" }
  - { name: "QueryAs<D, T>", extends: own }
  - { name: [bind(), persistent()], of: QueryAs, type: (any) -> Self }
  - { name: [fetch_one(), fetch_optional()], of: QueryAs, type: (any) -> T }
  - { name: [fetch_all(), fetch()], of: QueryAs, type: (any) -> list<T> }
