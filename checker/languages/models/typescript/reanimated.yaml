library: react-native-reanimated
models:
  - { name: [useSharedValue, makeMutable], type: "<T>(T) -> SharedValue<T>" }
  - { name: useDerivedValue, type: "<T>(() -> T, any) -> SharedValue<T>" }
  - { name: SharedValue<T>, extends: "{ value: T, get: () -> T, set: (T | ((T) -> T)) -> none } | own" }
