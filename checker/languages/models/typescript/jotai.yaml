library: jotai
models:
  # `W` is what its setter takes. An atom with a function for writes takes what that function does.
  - { name: "Atom<T, W>", extends: own }
  - { name: PrimitiveAtom<T>, extends: "Atom<T, T | ((T) -> T)>" }
  - { name: "WritableAtom<T, A>", extends: "Atom<T, A[0]>" }
  - name: atom
    type: "(<T>(((Getter) -> T) | T) -> PrimitiveAtom<T>)
      | (<T, A, R, W>(((Getter) -> T) | T, (Getter, Setter, W) -> any) -> Atom<T, W>)"
  - { name: Getter, extends: "<T, W>(Atom<T, W>) -> T" }
  - { name: Setter, extends: "<T, W>(Atom<T, W>, W) -> any" }
  - { name: useAtom, type: "<T, W>(Atom<T, W>, any) -> [T, (W) -> any]" }
  - { name: useAtomValue, type: "<T, W>(Atom<T, W>, any) -> T" }
  - { name: useSetAtom, type: "<T, W>(Atom<T, W>, any) -> (W) -> any" }
