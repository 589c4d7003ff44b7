library: [immer, use-immer]
models:
  - { name: [produce, immer], type: "<T>(T, (T) -> T) -> T" }
  - { name: [current, original, castDraft, freeze], means: returns }
  - { name: [Draft, WritableDraft, Immutable], means: wrapper-type }
  - { name: useImmer, type: "<T>(T) -> [T, (T | ((T) -> T)) -> none]" }
