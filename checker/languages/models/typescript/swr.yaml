library: [swr, swr/immutable]
models:
  - { name: [swr, immutable], type: "<T>(any, () -> T, { onSuccess: (T) -> any, fallbackData: T }) -> SWRResponse<T>" }
  - { name: SWRResponse<T>, extends: "{ data: T, mutate: (T | ((T) -> T), MutatorOptions<T>) -> T } | own" }
  - { name: mutate, type: "<T>(any, T | ((T) -> T), MutatorOptions<T>) -> T" }
  - { name: MutatorOptions<T>, extends: "{ optimisticData: T | ((T, T) -> T), populateCache: (any, T) -> T }" }
