library: ["@angular/core", "@angular/common"]
models:
  - { name: inject, type: "<T>(type<T> | InjectionToken<T>, any) -> T" }
  - { name: InjectionToken<T>, extends: own }
  - { name: signal, type: "<T>(T, any) -> WritableSignal<T>" }
  - { name: computed, type: "<T>(() -> T, any) -> Signal<T>" }
  - { name: Signal<T>, extends: () -> T }
  - { name: WritableSignal<T>, extends: "Signal<T> | { set: (T) -> none, update: ((T) -> T) -> none }" }
  - { name: [get, post, put, patch, delete], of: HttpClient, type: "<T>(*any) -> rxjs::Observable<given<T, response>>" }
