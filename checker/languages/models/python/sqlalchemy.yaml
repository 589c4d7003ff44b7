library: [sqlalchemy, sqlmodel, flask_sqlalchemy]
models:
  - { name: [DeclarativeBase, DeclarativeBaseNoMeta, SQLModel], means: model-base, type: "(**fields<Self>) -> Self" }
  - { name: SQLModel, extends: DeclarativeBase | pydantic::BaseModel }
  - { name: sqlmodel_update, of: SQLModel, type: "(fields<Self>, update: fields<Self>) -> Self" }
  - { name: [DynamicMapped<T>, AppenderQuery<T>], extends: Query<T> }
  - { name: [WriteOnlyMapped<T>, WriteOnlyCollection<T>], extends: "list<T> | { select: () -> Select<[T], T>,
      insert: () -> Select<[T], T>, update: () -> Select<[T], T>, delete: () -> Select<[T], T> }" }
  - { name: awaitable_attrs, of: AsyncAttrs, type: Self }
  - { name: declarative_base, type: "(*any, **any) -> type<DeclarativeBase>" }
  - { name: query, of: DeclarativeBase, type: Query<Self> }
  - { name: __table__, of: DeclarativeBase, type: "type<Self> | TableClause<Self>" }
  - { name: TableClause<T>, extends: own }
  - { name: [insert, update, delete, select], of: TableClause, type: "(*any) -> Select<[T], T>" }
  - { name: [Column, mapped_column, "*::db.Column", "*::db.mapped_column"], means: column }
  - { name: [relationship, Relationship, "*::db.relationship"], means: relation }
  - { name: ["*::Mapped", MappedColumn], means: wrapper-type }
  - { name: Field, means: field-default }
  - { name: validates, means: hook, argument: 2 }
  - { name: hybrid_property, means: getter }
  # A mapper's events pass the row third. Those of an instance or an attribute pass it first.
  - { name: listens_for, type: "<T>(type<T>, *any, **any) -> ((any, any, T) -> any) -> any" }
  - { name: listen, type: "<T>(type<T>, any, (any, any, T) -> any, **any) -> none" }

  # A statement's rows are tuples, with an item for each class or column that it selects. `T` is the class
  # that it writes, whatever it returns.
  - { name: select, type: "<R>(*each<R>) -> Select<R, R[0]>" }
  - { name: [insert, update, delete], type: "<T>(type<T>) -> Select<[T], T>" }
  - { name: [union, union_all, intersect, intersect_all, except_, except_all],
      type: "<R, T>(Select<R, T>, *any) -> Select<R, T>" }
  - { name: aliased, type: "<T>(type<T>, *any, **any) -> type<T>" }
  - { name: "Select<R, T>", extends: own }
  - name: [where, filter, having, correlate, correlate_except, distinct, order_by, group_by, limit, offset, fetch,
      slice, options, execution_options, with_for_update, with_hint, with_statement_hint, with_dialect_options, ext,
      prefix_with, suffix_with, params, union, union_all, intersect, intersect_all, except_, except_all, add_cte,
      set_label_style, reduce_columns, from_statement, inline, from_select, return_defaults, on_conflict_do_nothing]
    of: Select
    type: "(*any, **any) -> Self"
  - { name: add_columns, of: Select, type: "<S>(*each<S>) -> Select<R | list<element<S>>, T>" }
  - { name: [subquery, cte, alias, lateral], of: Select, type: "(*any, **any) -> Subquery<R>" }
  - { name: Subquery<R>, extends: "{ c: R, columns: R } | own" }
  - { name: .label, type: (any) -> Self }
  # After a join or `select_from`, `filter_by` is about the class that it names.
  - { name: [join, outerjoin, select_from], of: Select,
      type: "<J>(type<J | list<J>>, *any, **any) -> JoinedSelect<R, J>" }
  - { name: [join_from, outerjoin_from], of: Select,
      type: "<J>(any, type<J | list<J>>, *any, **any) -> JoinedSelect<R, J>" }
  - { name: [join, outerjoin, select_from], of: Query,
      type: "<J>(type<J | list<J>>, *any, **any) -> JoinedQuery<R, J>" }
  - { name: "JoinedSelect<R, J>", extends: "Select<R, R[0]>" }
  - { name: "JoinedQuery<R, J>", extends: Query<R> }
  - { name: filter_by, of: JoinedSelect, type: (**lookups<J>) -> Self }
  - { name: filter_by, of: JoinedQuery, type: (**lookups<J>) -> Self }
  - { name: [returning, with_only_columns], of: Select, type: "<S>(*each<S>, **any) -> Select<S, T>" }
  - { name: filter_by, of: Select, means: lookup, type: "(**lookups<given<T, R[0]>>) -> Self" }
  - { name: values, of: Select, means: writes, type: "(fields<T> | list<fields<T>>, **fields<T>) -> Self" }
  - { name: ordered_values, of: Select, means: writes, type: (*fields<T>) -> Self }
  - { name: on_conflict_do_update, of: Select, means: writes, type: "(*any, set_: fields<T>, **any) -> Self" }
  - { name: on_duplicate_key_update, of: Select, means: writes, type: "(fields<T>, **fields<T>) -> Self" }
  - { name: [excluded, inserted], of: Select, type: T }

  - { name: [AsyncSession, Connection, AsyncConnection], extends: Session }
  - { name: Session, extends: own }
  - { name: [sessionmaker, async_sessionmaker, scoped_session, async_scoped_session],
      extends: "Session | (() -> Session)" }
  - { name: [begin, connection], of: Session, type: "(*any, **any) -> Session" }
  - { name: [sync_session, no_autoflush], of: Session, type: Session }
  - { name: SQLAlchemy, extends: "Session | { session: Session, Model: type<DeclarativeBase>,
      select: <R>(*each<R>) -> Select<R, R[0]> }" }
  - { name: [insert, update, delete], of: SQLAlchemy, type: "<T>(type<T>) -> Select<[T], T>" }
  # These are told by their first argument, so that they need no type for the session.
  - { name: [.get, .get_one, .get_or_404], type: "<T>(type<T>, any, **any) -> T" }
  - { name: [.execute, .stream], type: "<R, T>(Select<R, T>, params: fields<T> | list<fields<T>>,
      parameters: fields<T> | list<fields<T>>, **any) -> Result<R>" }
  - { name: [.scalars, .stream_scalars, .exec],
      type: "<R, T>(Select<R, T>, params: fields<T> | list<fields<T>>, **any) -> Result<R[0]>" }
  - { name: .scalar, type: "<R, T>(Select<R, T>, params: fields<T>, **any) -> R[0]" }
  - { name: .query, type: "(<T>(type<T>) -> Query<T>) | (<R>(*each<R>) -> Query<R>)" }
  - { name: [.bulk_insert_mappings, .bulk_update_mappings],
      type: "<T>(type<T>, mappings: list<fields<T>>, *any, **any) -> none" }
  - { name: paginate, of: SQLAlchemy, type: "<R>(Select<R>, **any) -> Pagination<R[0]>" }
  - { name: [first_or_404, one_or_404], of: SQLAlchemy, type: "<R>(Select<R>, **any) -> R[0]" }
  - { name: paginate, of: Query, type: "(*any, **any) -> Pagination<R>" }
  - { name: Pagination<T>, extends: "list<T> | { items: list<T>, next: (**any) -> Self, prev: (**any) -> Self }" }
  - { name: [merge, merge_all], of: Session, type: "<T>(T, **any) -> T" }
  - { name: [new, dirty, deleted], of: Session, type: list<any> }
  - { name: [identity_map, info], of: Session, type: "map<plain, any>" }
  - { name: __iter__, of: Session, type: () -> list<any> }

  - { name: [Result<R>, Query<R>], extends: list<R> }
  - { name: [ScalarResult<R>, AsyncResult<R>, AsyncScalarResult<R>, CursorResult<R>, TupleResult<R>],
      extends: Result<R> }
  - { name: [unique, yield_per, tuples], of: Result, type: (*any) -> Self }
  - { name: t, of: Result, type: Self }
  - { name: [all, fetchall, fetchmany], of: Result, type: (*any) -> list<R> }
  - { name: [first, one, one_or_none, fetchone], of: Result, type: () -> R }
  - { name: partitions, of: Result, type: (*any) -> list<list<R>> }
  - { name: scalars, of: Result, type: "(() -> Result<R[0]>) | ((index: any) -> Result<element<R>>)" }
  - { name: [scalar, scalar_one, scalar_one_or_none], of: Result, type: "() -> R[0]" }
  - { name: mappings, of: Result, type: () -> Self }
  - { name: rowcount, of: Result, type: plain }

  - name: [filter, where, having, correlate, distinct, order_by, group_by, limit, offset, slice, options,
      execution_options, with_for_update, populate_existing, yield_per, autoflush, params, union, union_all, intersect,
      intersect_all, except_, except_all, from_statement, with_parent, with_session, with_hint, prefix_with,
      suffix_with, enable_eagerloads, enable_assertions, set_label_style]
    of: Query
    type: "(*any, **any) -> Self"
  - { name: filter_by, of: Query, means: lookup, type: (**lookups<R>) -> Self }
  - { name: all, of: Query, type: () -> list<R> }
  - { name: [first, one, one_or_none, scalar, get, get_or_404, first_or_404, one_or_404], of: Query,
      type: "(*any, **any) -> R" }
  - { name: with_entities, of: Query, type: <S>(*each<S>) -> Query<S> }
  - { name: update, of: Query, means: writes, type: "(values: fields<R>, *any, **any) -> plain" }
  - { name: [count, delete, exists, scalar_subquery, label], of: Query, type: "(*any, **any) -> own" }
  - { name: [subquery, cte], of: Query, type: "(*any, **any) -> Subquery<[R]>" }

  - { name: [.any, .has], means: lookup }
  - { name: [.in_, .not_in, .notin_], means: is-within }
  - { name: [.is_distinct_from, .is_not_distinct_from], means: is-equal }
  - { name: [.not_in, .notin_, .is_distinct_from], means: negated }
  - { name: [case, func.coalesce], means: choice }
  - { name: [literal, cast, type_coerce, col], means: returns }
  - { name: [func.*, text, inspect, create_engine, create_async_engine], type: own }
