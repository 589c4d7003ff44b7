library: zustand
models:
  - name: [create, createStore, createWithEqualityFn]
    type: "(<T>() -> (StateCreator<T>, any) -> StoreApi<T>) | (<T>(StateCreator<T>, any) -> StoreApi<T>)"
  # A slice's creator gives only its own part, `U`.
  - { name: "StateCreator<T, I, O, U>", extends: "(SetState<T>, () -> T, StoreApi<T>) -> given<U, T>" }
  - { name: SetState<T>, extends: "(T | ((T) -> T), *any) -> none" }
  - name: [StoreApi<T>]
    extends: "(() -> T) | (<U>((T) -> U, any) -> U)
      | { getState: () -> T, getInitialState: () -> T, setState: SetState<T>, subscribe: ((T, T) -> any) -> own }"
  - { name: UseBoundStore, means: wrapper-type }
  - name: [useStore, useStoreWithEqualityFn]
    type: "(<T>(StoreApi<T>) -> T) | (<T, U>(StoreApi<T>, (T) -> U, any) -> U)"
  - { name: [persist, devtools, immer, subscribeWithSelector, useShallow], means: returns }
