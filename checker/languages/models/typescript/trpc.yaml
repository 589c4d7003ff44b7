# A router's type is that of its record of procedures, and a client's is its router's.
library: "@trpc"
models:
  - { name: initTRPC, type: Root<own> }
  - name: Root<C>
    extends: "{ context: <D>() -> Root<D>, meta: () -> Self, create: (any) -> Self, procedure: Builder<C, own>,
      router: <R>(R) -> R, createCallerFactory: <R>(R) -> (*any) -> R } | own"
  - name: "Builder<C, I>"
    extends: "{ input: <S>(S) -> Builder<C, allowed<S>>, use: (({ ctx: C, input: I } | own) -> any) -> Self,
      output: (any) -> Self, meta: (any) -> Self, concat: (any) -> Self }"
  - { name: [query, mutation, subscription], of: Builder,
      type: "<O>(({ ctx: C, input: I } | own) -> O) -> Procedure<I, O>" }
  - name: "Procedure<I, O>"
    extends: "((I) -> O) | { query: (I, any) -> O, mutate: (I, any) -> O, fetch: (I, any) -> O, getData: (I) -> O,
      setData: (I, O | ((O) -> O)) -> none, queryOptions: (I, any) -> { queryFn: () -> O },
      infiniteQueryOptions: (I, any) -> { queryFn: () -> O },
      mutationOptions: ({ onSuccess: (O, I) -> any }) -> { mutationFn: (I) -> O } } | own"
  - { name: [useQuery, useSuspenseQuery], of: Procedure, type: "(I, any) -> @tanstack/react-query::UseQueryResult<O>" }
  - { name: useInfiniteQuery, of: Procedure,
      type: "(I, any) -> @tanstack/react-query::UseQueryResult<{ pages: list<O> }>" }
  - { name: useMutation, of: Procedure,
      type: "({ onSuccess: (O, I) -> any }) -> @tanstack/react-query::UseMutationResult<O, own, I>" }
  - { name: [createTRPCClient, createTRPCProxyClient, createTRPCOptionsProxy], type: <R>(any) -> R }
  - { name: createTRPCReact, type: <R>(any) -> Client<R> }
  - { name: Client<R>, extends: "R | { useUtils: () -> R }" }
  - { name: createTRPCContext, type: "<R>() -> { useTRPC: () -> R, useTRPCClient: () -> R } | own" }
  - { name: [experimental_trpcMiddleware, experimental_standaloneMiddleware],
      type: "<T>() -> { create: ((T | own) -> any) -> own }" }
