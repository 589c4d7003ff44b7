library: [mobx, mobx-react, mobx-react-lite, mobx-utils]
models:
  - { name: [observer, computedFn, toJS, observable, observable.object, makeObservable, makeAutoObservable],
      means: returns }
  - { name: [runInAction, untracked, useLocalObservable], means: invokes }
  - { name: autorun, means: calls }
  - { name: reaction, type: "<T>(() -> T, (T, T) -> any, any) -> own" }
  - { name: computed, type: "<T>(() -> T, any) -> { get: () -> T }" }
  - { name: observable.box, type: "<T>(T, any) -> { get: () -> T, set: (T) -> none }" }
  - { name: set, means: set-property }
  - { name: observable.map, type: "<K, V>(any) -> map<K, V>" }
  - { name: [observable.array, observable.set], type: <T>(list<T>) -> list<T> }
  - { name: "ObservableMap<K, V>", extends: "map<K, V>" }
  - { name: [IObservableArray<T>, ObservableSet<T>], extends: list<T> }
