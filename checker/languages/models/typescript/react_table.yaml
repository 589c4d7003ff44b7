library: ["@tanstack/react-table", "@tanstack/table-core"]
models:
  - { name: Row<T>, extends: "{ original: T, getValue: <K>(K) -> T[K] } | own" }
  - { name: "CellContext<T, V>", extends: "{ row: Row<T>, getValue: () -> V } | own" }
  - { name: "ColumnDef<T, V>", extends: "{ cell: (CellContext<T, V>) -> any, accessorFn: (T) -> any } | own" }
  - name: createColumnHelper
    type: "<T>() -> { accessor: <K>(K | ((T) -> any), ColumnDef<T, T[K]>) -> own, display: (ColumnDef<T, own>) -> own }"
