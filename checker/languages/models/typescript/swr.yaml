library: [swr, swr/immutable]
models:
  - { name: [swr, immutable], type: "<T>(any, () -> T, { onSuccess: (T) -> any }) -> SWRResponse<T>" }
  - { name: SWRResponse<T>, extends: "{ data: T, mutate: (T | ((T) -> T), any) -> T } | own" }
  - { name: mutate, type: "<T>(any, T | ((T) -> T), any) -> T" }
