library: ["@tanstack/react-query", "@tanstack/vue-query", "@tanstack/query-core", react-query]
models:
  - name: [useQuery, useSuspenseQuery]
    type: "<T, E, U>({ queryFn: () -> T, select: (T) -> U }, any) -> UseQueryResult<given<U, T>>"
  - { name: useInfiniteQuery, type: "<T>({ queryFn: () -> T }) -> UseQueryResult<{ pages: list<T> }>" }
  - { name: queryOptions, means: returns }
  - { name: [UseQueryResult<T>, QueryObserverResult<T>], extends: "{ data: T, refetch: (*any) -> Self } | own" }
  - name: useMutation
    type: "<T, E, V>({ mutationFn: (V) -> T, onMutate: (V) -> any, onSuccess: (T, V) -> any, onError: (own, V) -> any,
      onSettled: (T, own, V) -> any }) -> UseMutationResult<T, E, V>"
  - name: "UseMutationResult<T, E, V>"
    extends: "{ mutate: (V, { onSuccess: (T, V) -> any }) -> none, mutateAsync: (V, any) -> T, data: T, variables: V } | own"
  - { name: useQueryClient, type: () -> QueryClient }
  - { name: getQueryData, of: QueryClient, type: <T>(any) -> T }
  - { name: [setQueryData, setQueriesData], of: QueryClient, type: "<T>(any, T | ((T) -> T)) -> T" }
  - { name: [fetchQuery, ensureQueryData], of: QueryClient, type: "<T>({ queryFn: () -> T }) -> T" }
  - { name: QueryClient, extends: own }
