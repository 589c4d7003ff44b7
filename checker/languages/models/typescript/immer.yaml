library: [immer, use-immer]
models:
  - { name: [produce, immer], type: "(<T>((T) -> T) -> (T, *any) -> T) | (<T>(T, (T) -> T, any) -> T)" }
  - { name: produceWithPatches, type: "<T>(T, (T) -> T) -> [T, any, any]" }
  - { name: [current, original, castDraft, castImmutable, createDraft, finishDraft, freeze], means: returns }
  - { name: [Draft, WritableDraft, Immutable], means: wrapper-type }
  - { name: useImmer, type: "<T>(T | (() -> T)) -> [T, (T | ((T) -> T)) -> none]" }
