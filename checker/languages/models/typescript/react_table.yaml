# Version 9 gives each type the table's features as a first argument, so the row's type comes first or second.
library: ["@tanstack/react-table", "@tanstack/table-core"]
models:
  - { name: "Row<A, B>", extends: "RowOf<given<B, A>>" }
  - { name: "CellContext<A, B, V>", extends: "ContextOf<A | given<B, none>, given<V, B>>" }
  - { name: "ColumnDef<A, B, V>", extends: "ColumnOf<A | given<B, none>, given<V, B>>" }
  - name: RowOf<T>
    extends: "{ original: T, getValue: <V, K>(K) -> T[K], renderValue: <V, K>(K) -> T[K], subRows: list<Self>,
      originalSubRows: list<T>, getParentRow: () -> Self, getParentRows: () -> list<Self>,
      getLeafRows: () -> list<Self>, getAllCells: any, getVisibleCells: any, table: any } | own"
  - name: "ContextOf<T, V>"
    extends: "{ row: RowOf<T>, getValue: () -> V, renderValue: () -> V, cell: Self, table: any } | own"
  - { name: "ColumnOf<T, V>", extends: "{ cell: (ContextOf<T, V>) -> any, accessorFn: (T) -> any } | own" }
  - { name: createColumnHelper, type: "<A, B>() -> HelperOf<given<B, A>>" }
  - name: HelperOf<T>
    extends: "{ accessor: <K>(K | ((T) -> any), ColumnOf<T, T[K]>) -> own, display: (ColumnOf<T, own>) -> own }"
