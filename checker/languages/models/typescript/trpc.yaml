# A router's type is that of its record of procedures, and a client's is its router's.
library: "@trpc"
models:
  - { name: initTRPC, type: Root<any> }
  - name: Root<C>
    extends: "{ context: <D>() -> Root<D>, meta: () -> Self, create: (any) -> Self, procedure: Builder<C, own>,
      router: <R>(R) -> R, createCallerFactory: <R>(R) -> (*any) -> R, mergeRouters: <R>(*R) -> R,
      middleware: <D>(({ ctx: C, input: any, next: Chain } | own) -> Next<D>) -> Next<D> } | own"
  # A middleware adds to the context what it gives to `next`.
  - { name: Chain, extends: "<D>({ ctx: D }) -> Next<known<D>>" }
  - { name: Next<D>, extends: own }
  - name: "Builder<C, I>"
    extends: "{ input: <S>(S) -> Builder<C, allowed<S>>,
      use: <D>(Next<D> | (({ ctx: C, input: I, next: Chain } | own) -> Next<D>)) -> Builder<C | known<D>, I>,
      output: (any) -> Self, meta: (any) -> Self, concat: (any) -> Self, unstable_concat: (any) -> Self }"
  - { name: [query, mutation, subscription], of: Builder,
      type: "<O>(({ ctx: C, input: I } | own) -> O) -> Procedure<I, O>" }
  - name: "Procedure<I, O>"
    extends: "((I) -> O) | { query: (I, any) -> O, mutate: (I, any) -> O, fetch: (I, any) -> O, getData: (I) -> O,
      setData: (I, O | ((O) -> O)) -> none, queryOptions: (I, any) -> { queryFn: () -> O },
      infiniteQueryOptions: (I, any) -> { queryFn: () -> O }, ensureData: (I, any) -> O, prefetch: (I, any) -> none,
      fetchInfinite: (I, any) -> { pages: list<O> }, getInfiniteData: (I) -> { pages: list<O> },
      setInfiniteData: (I, { pages: list<O> } | (({ pages: list<O> }) -> { pages: list<O> })) -> none,
      mutationOptions: ({ onSuccess: (O, I) -> any }) -> { mutationFn: (I) -> O } } | own"
  - name: useQuery
    of: Procedure
    type: "<U>(I, { select: (O) -> U, initialData: O, placeholderData: O | ((O) -> O) })
      -> @tanstack/react-query::UseQueryResult<given<U, O>>"
  - name: useSuspenseQuery
    of: Procedure
    type: "<U>(I, { select: (O) -> U }) -> [given<U, O>, @tanstack/react-query::UseQueryResult<given<U, O>>]"
  - { name: useInfiniteQuery, of: Procedure,
      type: "(I, any) -> @tanstack/react-query::UseQueryResult<{ pages: list<O> }>" }
  - { name: useMutation, of: Procedure,
      type: "({ onMutate: (I) -> any, onSuccess: (O, I) -> any, onError: (own, I) -> any,
      onSettled: (O, own, I) -> any }) -> @tanstack/react-query::UseMutationResult<O, own, I>" }
  - { name: [createTRPCClient, createTRPCProxyClient, createTRPCOptionsProxy], type: <R>(any) -> R }
  - { name: createTRPCReact, type: <R>(any) -> Client<R> }
  - { name: Client<R>, extends: "R | { useUtils: () -> R, useContext: () -> R }" }
  - { name: createTRPCContext, type: "<R>() -> { useTRPC: () -> R, useTRPCClient: () -> R } | own" }
  - { name: [experimental_trpcMiddleware, experimental_standaloneMiddleware],
      type: "<T>() -> { create: <D>(({ ctx: T[ctx], input: T[input], next: Chain } | own) -> Next<D>) -> Next<D> }" }
