library: ["@reduxjs/toolkit", redux, react-redux]
models:
  - name: createSlice
    type: "<S>({ initialState: S, reducers: map<plain, (S, any) -> S>, selectors: map<plain, (S) -> any>,
      extraReducers: (ActionReducerMapBuilder<S>) -> any }) -> { reducer: Reducer<S> } | own"
  - { name: createReducer, type: "<S>(S, (ActionReducerMapBuilder<S>) -> any) -> Reducer<S>" }
  - { name: ActionReducerMapBuilder<S>, extends: "{ addCase: (any, (S, any) -> S) -> Self,
      addMatcher: (any, (S, any) -> S) -> Self, addDefaultCase: ((S, any) -> S) -> Self }" }
  - { name: Reducer<S>, extends: "(S, any) -> S" }
  - { name: PayloadAction<P>, extends: "{ payload: P, type: plain }" }
  - { name: Draft, means: wrapper-type }
  - { name: combineReducers, type: <M>(M) -> Reducer<results<M>> }
  - { name: configureStore, type: "<M>({ reducer: M }) -> Store<results<M>>" }
  - { name: createStore, type: "<M>(M, *any) -> Store<results<M>>" }
  - { name: Store<S>, extends: "{ getState: () -> S } | own" }
  - { name: useSelector, type: "<S, U>((S) -> U, any) -> U" }
  - { name: useSelector.withTypes, type: <S>() -> TypedUseSelectorHook<S> }
  - { name: TypedUseSelectorHook<S>, extends: "<U>((S) -> U, any) -> U" }
  - { name: createEntityAdapter, type: <T>(any) -> EntityAdapter<T> }
  - { name: EntityState<T>, extends: "{ entities: map<plain, T>, ids: plain }" }
  - { name: EntityAdapter<T>, extends: "{ getInitialState: (any) -> EntityState<T>,
      getSelectors: (any) -> { selectAll: (any) -> list<T>, selectById: (any, any) -> T } | own }" }
  - { name: [addOne, setOne, upsertOne], of: EntityAdapter, type: "(any, T) -> none" }
  - { name: [addMany, setMany, setAll, upsertMany], of: EntityAdapter, type: "(any, list<T>) -> none" }
  - { name: updateOne, of: EntityAdapter, type: "(any, { changes: T }) -> none" }
  - { name: updateMany, of: EntityAdapter, type: "(any, list<{ changes: T }>) -> none" }
