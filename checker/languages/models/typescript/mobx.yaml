library: [mobx, mobx-react, mobx-react-lite, mobx-utils]
models:
  - { name: [observer, computedFn, toJS, observable], means: returns }
  - { name: [runInAction, untracked, useLocalObservable], means: invokes }
  - { name: autorun, means: calls }
  - { name: [makeObservable, makeAutoObservable], means: inspects }
  - { name: reaction, type: "<T>(() -> T, (T, T) -> any, any) -> own" }
  - { name: computed, type: "<T>(() -> T) -> { get: () -> T }" }
  - { name: set, means: set-property }
