library: ["@tanstack/react-query", "@tanstack/vue-query", "@tanstack/query-core", react-query]
models:
  - name: [useQuery, useSuspenseQuery]
    type: "<T, E, U>({ queryFn: () -> T, select: (T) -> U, initialData: T | (() -> T),
      placeholderData: T | ((T) -> T) }, any) -> UseQueryResult<given<U, T>>"
  - name: [useInfiniteQuery, useSuspenseInfiniteQuery]
    type: "<T, E, U>({ queryFn: () -> T, select: (InfiniteData<T>) -> U, getNextPageParam: (T, list<T>) -> any }, any)
      -> UseQueryResult<given<U, InfiniteData<T>>>"
  - { name: InfiniteData<T>, extends: "{ pages: list<T>, pageParams: plain }" }
  - { name: [queryOptions, infiniteQueryOptions, mutationOptions], means: returns }
  - name: [UseQueryResult<T>, QueryObserverResult<T>]
    extends: "{ data: T, refetch: (*any) -> Self, fetchNextPage: (any) -> Self, fetchPreviousPage: (any) -> Self }
      | own"
  - { name: [UseSuspenseQueryResult<T>, UseInfiniteQueryResult<T>], extends: UseQueryResult<T> }
  - name: useMutation
    type: "<T, E, V>({ mutationFn: (V) -> T, onMutate: (V) -> any, onSuccess: (T, V) -> any, onError: (own, V) -> any,
      onSettled: (T, own, V) -> any }) -> UseMutationResult<T, E, V>"
  - name: "UseMutationResult<T, E, V>"
    extends: "{ mutate: (V, MutateOptions<T, E, V>) -> none, mutateAsync: (V, MutateOptions<T, E, V>) -> T, data: T,
      variables: V, context: any } | own"
  - name: "MutateOptions<T, E, V>"
    extends: "{ onSuccess: (T, V) -> any, onError: (own, V) -> any, onSettled: (T, own, V) -> any }"
  - { name: useQueryClient, type: () -> QueryClient }
  - { name: getQueryData, of: QueryClient, type: <T>(any) -> T }
  - { name: setQueryData, of: QueryClient, type: "<T>(any, T | ((T) -> T), any) -> T" }
  - { name: setQueriesData, of: QueryClient, type: "<T>(any, T | ((T) -> T), any) -> list<[own, T]>" }
  - { name: getQueriesData, of: QueryClient, type: "<T>(any) -> list<[own, T]>" }
  - { name: [getQueryCache, getMutationCache], of: QueryClient, type: () -> any }
  - { name: [fetchQuery, ensureQueryData], of: QueryClient, type: "<T>({ queryFn: () -> T }) -> T" }
  - { name: QueryClient, extends: own }
