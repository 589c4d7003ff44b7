library: ["@reduxjs/toolkit", redux, react-redux]
models:
  - name: createSlice
    type: "<S, R>({ initialState: S | (() -> S), reducers: R | map<plain, ((S, any) -> S) | { reducer: (S, any) -> S }>,
      selectors: map<plain, (S) -> any>, extraReducers: (ActionReducerMapBuilder<S>) -> any }) -> Slice<S, R>"
  - { name: "Slice<S, R>", extends: "{ reducer: Reducer<S>, getInitialState: () -> S, selectSlice: (any) -> S,
      actions: mapped<R, (parameters<V>[1][payload]) -> own>, caseReducers: R, selectors: any,
      getSelectors: any } | own" }
  - { name: createReducer, type: "<S>(S | (() -> S), (ActionReducerMapBuilder<S>) -> any) -> Reducer<S>" }
  - { name: ActionReducerMapBuilder<S>, extends: "{ addCase: (any, (S, any) -> S) -> Self,
      addMatcher: (any, (S, any) -> S) -> Self, addDefaultCase: ((S, any) -> S) -> Self }" }
  - { name: Reducer<S>, extends: "(S, any) -> S" }
  - { name: PayloadAction<P>, extends: "{ payload: P, type: plain }" }
  - { name: Draft, means: wrapper-type }
  - { name: combineReducers, type: <M>(M) -> Reducer<results<M>> }
  - { name: configureStore, type: "<M>({ reducer: M, preloadedState: results<M> }) -> Store<results<M>>" }
  - { name: [createStore, legacy_createStore], type: "<M>(M, *any) -> Store<results<M>>" }
  - { name: Store<S>, extends: "{ getState: () -> S } | own" }
  - { name: useSelector, type: "<S, U>((S) -> U, any) -> U" }
  - { name: useSelector.withTypes, type: <S>() -> TypedUseSelectorHook<S> }
  - { name: TypedUseSelectorHook<S>, extends: "<U>((S) -> U, any) -> U" }
  - { name: createEntityAdapter, type: <T>(any) -> EntityAdapter<T> }
  - { name: EntityState<T>, extends: "{ entities: map<plain, T>, ids: plain }" }
  - { name: EntityAdapter<T>, extends: "{ getInitialState: <S>(S, list<T>) -> EntityState<T> | given<S, none>,
      getSelectors: (*any) -> { selectAll: (any) -> list<T>, selectById: (any, any) -> T,
      selectByIds: (any, any) -> list<T>, selectEntities: (any) -> map<plain, T> } | own }" }
  - { name: [addOne, setOne, upsertOne], of: EntityAdapter, type: "(any, T) -> none" }
  - { name: [addMany, setMany, setAll, upsertMany], of: EntityAdapter, type: "(any, list<T> | map<plain, T>) -> none" }
  - { name: updateOne, of: EntityAdapter, type: "(any, { changes: T }) -> none" }
  - { name: updateMany, of: EntityAdapter, type: "(any, list<{ changes: T }>) -> none" }
