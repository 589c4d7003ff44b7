library: [react, React, preact]
models:
  - { name: useCallback, means: returns, type: "<F>(F, any) -> F" }
  - { name: memo, means: returns, type: "<P>((P) -> any, any) -> (P) -> own" }
  - { name: forwardRef, means: returns, type: "<E, P>((P, own) -> any) -> (P) -> own" }
  - { name: [useDeferredValue, useEffectEvent, cache], means: returns }
  - { name: useMemo, means: invokes, argument: 1, type: "<T>(() -> T, any) -> T" }
  - { name: useRef, means: cell, type: "<T>(T) -> { current: T }" }
  - { name: [useEffect, useLayoutEffect, startTransition], means: calls }
  - { name: createElement, means: invokes }
  - { name: [lazy, next/dynamic::dynamic], type: "<F>(() -> { default: F }, any) -> F" }
  - { name: createContext, type: <T>(T) -> Context<T> }
  - { name: Context<T>, extends: "(({ value: T }) -> own)
      | { Provider: ({ value: T }) -> own, Consumer: ({ children: (T) -> any }) -> own }" }
  - { name: useContext, type: <T>(Context<T>) -> T }
  - { name: use, type: <T>(Context<T> | T) -> T }
  - name: useOptimistic
    type: "(<S>(S) -> [S, (S | ((S) -> S)) -> none]) | (<S, A>(S, (S, A) -> S) -> [S, (A) -> none])"
  - { name: useActionState, type: "<S, P>((S, P) -> S, S, any) -> [S, (P) -> none, plain]" }
  - { name: useSyncExternalStore, type: "<T>(any, () -> T, any) -> T" }
  - { name: [FC<P>, VFC<P>, FunctionComponent<P>, ComponentType<P>], extends: (P) -> own }
  - { name: [ComponentProps<F>, ComponentPropsWithoutRef<F>, ComponentPropsWithRef<F>], extends: "parameters<F>[0]" }
  - { name: PropsWithChildren, means: wrapper-type }
  - { name: Dispatch<A>, extends: (A) -> none }
  - { name: SetStateAction<T>, extends: T | ((T) -> T) }
  - { name: [RefObject<T>, MutableRefObject<T>], extends: "{ current: T }" }
  - { name: ["Component<P, S>", "PureComponent<P, S>"], type: (P) -> Self,
      extends: "{ props: P, state: S, setState: (S | ((S, P) -> S), any) -> none }" }
