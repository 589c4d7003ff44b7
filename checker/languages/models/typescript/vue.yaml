# Nuxt imports these names on its own.
library: [vue, "@nuxtjs/composition-api", "*"]
models:
  - { name: [ref, shallowRef], type: <T>(T) -> Ref<T> }
  - { name: [Ref<T>, ShallowRef<T>, ComputedRef<T>, WritableComputedRef<T>], extends: "{ value: T }" }
  - { name: [vue::computed, "@nuxtjs/composition-api::computed"],
      type: "<T>((() -> T) | { get: () -> T, set: (T) -> any }) -> vue::Ref<T>" }
  - { name: [reactive, shallowReactive, toRaw, markRaw], means: returns }
  - { name: [vue::unref, vue::toValue], type: "<T>(vue::Ref<T> | (() -> T) | T) -> T" }
