library: drizzle-orm
models:
  - { name: Table<T>, extends: "T | { $inferSelect: T, $inferInsert: T }" }
  - { name: [InferSelectModel<T>, InferInsertModel<T>, InferModel<T>], extends: "T[$inferSelect]" }
  - { name: [alias, aliasedTable, getTableColumns], means: returns }
  - { name: drizzle, type: "(<S>({ schema: S }) -> Database<S>) | (<S>(any, { schema: S }) -> Database<S>)" }
  - name: Database<S>
    extends: "{ query: mapped<S, Finder<allowed<V>>>, transaction: <R>((Self) -> R, any) -> R } | own"
  - name: [NodePgDatabase<S>, PostgresJsDatabase<S>, NeonHttpDatabase<S>, NeonDatabase<S>, BetterSQLite3Database<S>,
      LibSQLDatabase<S>, BunSQLiteDatabase<S>, DrizzleD1Database<S>, MySql2Database<S>]
    extends: Database<S>
  - { name: ["SQLiteTransaction<A, B, S>", "BaseSQLiteDatabase<A, B, S>", "PgTransaction<A, S>", "PgDatabase<A, S>"],
      extends: Database<S> }
  - { name: Finder<T>, extends: own }
  - { name: findFirst, of: Finder, type: "(Finding<T>) -> T" }
  - { name: findMany, of: Finder, type: "(Finding<T>) -> list<T>" }
  - { name: Finding<T>, extends: "{ where: ((T, own) -> any) | lookups<T>, with: mapped<T, Finding<V | element<V>>> }" }
  - { name: relations, means: relation }

  # These are told by their first argument, so that they need no type for the database.
  - { name: [.insert, .update, .delete, .from], type: <T>(Table<T>) -> Statement<T> }
  - { name: Selection<T>, extends: own }
  - { name: from, of: Selection, type: (any) -> Statement<T> }
  - { name: Statement<T>, extends: list<T> | own }
  - { name: values, of: Statement, type: (fields<T> | list<fields<T>>) -> Self }
  - { name: set, of: Statement, type: (fields<T>) -> Self }
  - { name: [onConflictDoUpdate, onDuplicateKeyUpdate], of: Statement, type: "({ set: fields<T> }) -> Self" }
  - name: [where, having, orderBy, groupBy, limit, offset, for, onConflictDoNothing, ignore, $dynamic, prepare, execute,
      all, leftJoin, innerJoin, rightJoin, fullJoin]
    of: Statement
    type: (*any) -> Self
  - { name: returning, of: Statement, type: "(() -> Self) | (<R>(R) -> Statement<R>)" }
  - { name: get, of: Statement, type: (*any) -> T }
  - { name: [eq, ne], means: is-equal }
  - { name: [inArray, notInArray], means: is-within }
  - { name: [and, or, not, isNull, isNotNull, asc, desc], means: inspects }
