library: react-native-reanimated
models:
  - { name: [useSharedValue, makeMutable], type: "<T>(T) -> SharedValue<T>" }
  - { name: useDerivedValue, type: "<T>(() -> T, any) -> SharedValue<T>" }
  - name: [SharedValue<T>, DerivedValue<T>]
    extends: "{ value: T, get: () -> T, set: (T | ((T) -> T)) -> none, modify: ((T) -> T, any) -> none,
      addListener: (any, (T) -> any) -> none } | own"
