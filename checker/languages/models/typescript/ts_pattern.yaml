library: ts-pattern
models:
  - { name: match, type: "<T>(T) -> Match<T, none>" }
  - name: "Match<T, R>"
    extends: "{ exhaustive: <U>((any) -> U) -> R | given<U, none>, run: () -> R, returnType: <U>() -> Match<T, U>,
      narrow: () -> Self }"
  - name: with
    of: Match
    type: "(<U>(lookups<T>, (T) -> U) -> Match<T, R | U>) | (<U>(lookups<T>, lookups<T>, (T) -> U) -> Match<T, R | U>)
      | (<U>(lookups<T>, lookups<T>, lookups<T>, (T) -> U) -> Match<T, R | U>)
      | ((*lookups<T>) -> Match<T, R | any>)"
  - { name: when, of: Match, type: "<U>((T) -> any, (T) -> U) -> Match<T, R | U>" }
  - { name: otherwise, of: Match, type: <U>((T) -> U) -> R | U }
