library: [nanostores, "@nanostores/react", "@nanostores/preact"]
models:
  - { name: [atom, map, deepMap], type: "<T>(T) -> WritableAtom<T>" }
  - { name: [ReadableAtom<T>, MapStore<T>, Store<T>], extends: WritableAtom<T> }
  - name: WritableAtom<T>
    extends: "{ get: () -> T, set: (T) -> none, subscribe: ((T, T) -> any) -> own, listen: ((T, T) -> any) -> own,
      value: T, setKey: <K>(K, T[K]) -> none }"
  - { name: useStore, type: "<T>(WritableAtom<T>, any) -> T" }
  - { name: [computed, batched], type: "<U>(any, (*any) -> U) -> WritableAtom<U>" }
