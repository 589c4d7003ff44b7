library: jotai
models:
  - { name: atom, type: "<T>((() -> T) | T, any) -> Atom<T>" }
  - { name: [PrimitiveAtom<T>, WritableAtom<T>], extends: Atom<T> }
  - { name: Atom<T>, extends: own }
  - { name: useAtom, type: "<T>(Atom<T>) -> [T, (T | ((T) -> T)) -> none]" }
  - { name: useAtomValue, type: <T>(Atom<T>) -> T }
  - { name: useSetAtom, type: "<T>(Atom<T>) -> (T | ((T) -> T)) -> none" }
