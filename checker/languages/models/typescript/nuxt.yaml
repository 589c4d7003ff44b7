# What Nuxt and Vue's compiler give a file with no import.
models:
  - { name: [ref, shallowRef], means: reactive-cell, type: "<T>(T) -> vue::Ref<T>" }
  - { name: computed, means: computed-cell, type: "<T>((() -> T) | { get: () -> T, set: (T) -> any }) -> vue::Ref<T>" }
  - { name: [reactive, shallowReactive], means: returns, type: "<T>(T) -> T" }
  - { name: [toRaw, markRaw], means: returns }
  - { name: storeToRefs, type: "<T>(T) -> mapped<T, vue::Ref<unwrapped<V>>>" }
  - { name: toRefs, type: "<T>(T) -> mapped<T, vue::Ref<V>>" }
  - { name: defineModel, type: "<T>(*any) -> vue::Ref<T>" }
  - { name: defineEmits, type: "<T>(*any) -> T" }
  - { name: [useFetch, useLazyFetch], type: "<T>(*any) -> { data: vue::Ref<T> } | own" }
  - { name: [useAsyncData, useLazyAsyncData], type: "<T>(plain | (() -> T), () -> T, any) -> { data: vue::Ref<T> } | own" }
  - { name: $fetch, type: "<T>(*any) -> T" }
  - { name: PropType, means: wrapper-type }
