library: hono
models:
  - name: Hono<E>
    extends: "{ route: (*any) -> Self, basePath: (any) -> Self, onError: ((own, Context<E>) -> any) -> Self } | own"
  - { name: [get, post, put, patch, delete, options, all, on, use], of: Hono,
      type: "(*((Context<E>, own) -> any)) -> Self" }
  - name: Context<E>
    extends: "{ var: E[Variables], env: E[Bindings], get: <K>(K) -> E[Variables][K],
      set: <K>(K, E[Variables][K]) -> none, req: HonoRequest } | own"
  - { name: [json, parseBody, formData, text, query, queries, param, header], of: HonoRequest, type: (*any) -> input }
