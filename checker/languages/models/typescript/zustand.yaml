library: zustand
models:
  - { name: [create, createStore], type: "(<T>() -> (StateCreator<T>) -> StoreApi<T>) | (<T>(StateCreator<T>) -> StoreApi<T>)" }
  - { name: StateCreator<T>, extends: "(SetState<T>, () -> T, StoreApi<T>) -> T" }
  - { name: SetState<T>, extends: "(T | ((T) -> T), *any) -> none" }
  - name: [StoreApi<T>]
    extends: "(() -> T) | (<U>((T) -> U, any) -> U)
      | { getState: () -> T, setState: SetState<T>, subscribe: ((T, T) -> any) -> own }"
  - { name: UseBoundStore, means: wrapper-type }
  - { name: useStore, type: "(<T>(StoreApi<T>) -> T) | (<T, U>(StoreApi<T>, (T) -> U) -> U)" }
  - { name: [persist, devtools, immer, subscribeWithSelector, useShallow], means: returns }
