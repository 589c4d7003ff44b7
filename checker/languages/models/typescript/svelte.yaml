# Runes need no import.
models:
  - { name: [$state, $state.raw, $state.snapshot, $derived, $bindable], means: returns, type: "<T>(T) -> T" }
  - { name: $derived.by, means: invokes, type: "<T>(() -> T) -> T" }
  - { name: [$effect, $effect.pre], means: calls }
  - { name: $inspect, means: inspects }
  - { name: [svelte/store::writable, svelte/store::readable], type: "<T>(T, any) -> svelte/store::Writable<T>" }
  - { name: [svelte/store::Writable<T>, svelte/store::Readable<T>],
      extends: "{ value: T, set: (T) -> none, update: ((T) -> T) -> none, subscribe: ((T) -> any, any) -> own }" }
  - { name: svelte/store::get, type: "<T>(svelte/store::Writable<T> | svelte/store::Readable<T>) -> T" }
