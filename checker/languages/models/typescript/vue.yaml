# Nuxt imports the functions on its own, so `nuxt.yaml` has them too.
library: [vue, "@nuxtjs/composition-api", "@vue/composition-api", "#imports"]
models:
  - { name: [ref, shallowRef], means: reactive-cell, type: <T>(T) -> Ref<T> }
  - { name: [Ref<T>, ShallowRef<T>, ComputedRef<T>, WritableComputedRef<T>], extends: "{ value: T, __v_isRef: plain }" }
  - { name: computed, means: computed-cell, type: "<T>((() -> T) | { get: () -> T, set: (T) -> any }) -> Ref<T>" }
  - { name: [reactive, shallowReactive], means: returns, type: <T>(T) -> T }
  - { name: [toRaw, markRaw, readonly], means: returns }
  - { name: toRefs, type: "<T>(T) -> mapped<T, Ref<V>>" }
  - { name: toRef, type: "(<T>((() -> T) | T) -> Ref<unwrapped<T>>) | (<T, K>(T, K, any) -> Ref<T[K]>)" }
  - { name: [unref, toValue], type: "<T>((() -> T) | T) -> unwrapped<T>" }
  - { name: Unwrapped<T>, extends: unwrapped<T> }
  - { name: PropType, means: wrapper-type }
  - { name: pinia::storeToRefs, type: "<T>(T) -> mapped<T, vue::Ref<unwrapped<V>>>" }
