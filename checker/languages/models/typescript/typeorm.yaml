library: typeorm
models:
  - name: [Column, PrimaryColumn, PrimaryGeneratedColumn, ViewColumn]
    means: column
  - { name: [In, Not, Equal, Any, ArrayContains, ArrayOverlap], means: returns }
  - { name: [Or, And], means: tuple }
  - { name: Relation, means: wrapper-type }
  - { name: [FindOptionsWhere<T>], extends: lookups<T> }
  - { name: [DeepPartial<T>, QueryDeepPartialEntity<T>], extends: fields<T> }
  - { name: [FindOneOptions<T>, FindManyOptions<T>], extends: "{ where: lookups<T> | list<lookups<T>> } | own" }

  - { name: Repository<T>, extends: "{ manager: EntityManager } | own" }
  - { name: [TreeRepository<T>, MongoRepository<T>], extends: Repository<T> }
  - { name: [create, preload], of: Repository, type: (fields<T> | list<fields<T>>) -> T }
  - { name: [save, insert, upsert], of: Repository, type: "(fields<T> | list<fields<T>>, any) -> T" }
  - { name: update, of: Repository, type: "(lookups<T>, fields<T>, any) -> own" }
  - { name: merge, of: Repository, type: "(T, *fields<T>) -> T" }
  - { name: [findOne, findOneOrFail], of: Repository, type: (FindOneOptions<T>) -> T }
  - { name: find, of: Repository, type: (FindOneOptions<T>) -> list<T> }
  - { name: findAndCount, of: Repository, type: "(FindOneOptions<T>) -> [list<T>, plain]" }
  - { name: [count, exists, exist], of: Repository, type: (FindOneOptions<T>) -> plain }
  - { name: [findOneBy, findOneByOrFail], of: Repository, type: (lookups<T> | list<lookups<T>>) -> T }
  - { name: findBy, of: Repository, type: (lookups<T> | list<lookups<T>>) -> list<T> }
  - { name: findAndCountBy, of: Repository, type: "(lookups<T> | list<lookups<T>>) -> [list<T>, plain]" }
  - { name: [countBy, existsBy, delete, softDelete, restore, increment, decrement], of: Repository,
      type: "(lookups<T> | list<lookups<T>>, *any) -> own" }
  - { name: createQueryBuilder, of: Repository, type: (*any) -> QueryBuilder<T> }
  - { name: extend, of: Repository, type: <M>(M) -> Self | M }
  - { name: [getRepository, .getRepository, .getTreeRepository], type: "<T>(type<T>, any) -> Repository<T>" }

  - { name: [DataSource, Connection, QueryRunner], extends: "EntityManager | { manager: EntityManager }" }
  - { name: EntityManager, extends: own }
  - { name: transaction, of: EntityManager, type: "<R>(plain | ((EntityManager) -> R), (EntityManager) -> R) -> R" }
  - { name: createQueryRunner, of: EntityManager, type: (any) -> QueryRunner }
  - { name: [create, save, insert, upsert, preload], of: EntityManager,
      type: "(<T>(T) -> T) | (<T>(type<T>, fields<T> | list<fields<T>>, any) -> T)" }
  - { name: update, of: EntityManager, type: "<T>(type<T>, lookups<T>, fields<T>) -> own" }
  - { name: [findOne, findOneOrFail], of: EntityManager, type: "<T>(type<T>, FindOneOptions<T>) -> T" }
  - { name: [find, count, exists], of: EntityManager, type: "<T>(type<T>, FindOneOptions<T>) -> list<T>" }
  - { name: [findOneBy, findOneByOrFail], of: EntityManager, type: "<T>(type<T>, lookups<T> | list<lookups<T>>) -> T" }
  - { name: [findBy, countBy, existsBy, delete, softDelete], of: EntityManager,
      type: "<T>(type<T>, lookups<T> | list<lookups<T>>) -> list<T>" }
  - { name: createQueryBuilder, of: EntityManager, type: "<T>(type<T>, *any) -> QueryBuilder<T>" }

  # An entity may be its own repository.
  - { name: BaseEntity, extends: Repository<Self> }

  - { name: QueryBuilder<T>, extends: own }
  - { name: [SelectQueryBuilder<T>, UpdateQueryBuilder<T>, InsertQueryBuilder<T>], extends: QueryBuilder<T> }
  - { name: [update, into, from], of: QueryBuilder, type: "(() -> Self) | (<U>(type<U>, any) -> QueryBuilder<given<U, T>>)" }
  - { name: [set, values], of: QueryBuilder, type: (fields<T> | list<fields<T>>) -> Self }
  - { name: [where, andWhere, orWhere], of: QueryBuilder, type: "(lookups<T> | list<lookups<T>>, any) -> Self" }
  - name: [select, addSelect, insert, delete, leftJoin, innerJoin, leftJoinAndSelect, innerJoinAndSelect, orderBy,
      addOrderBy, groupBy, having, take, skip, limit, offset, setParameter, setParameters, setLock, withDeleted,
      returning, orIgnore, orUpdate, cache, distinct]
    of: QueryBuilder
    type: (*any) -> Self
  - { name: [getOne, getOneOrFail], of: QueryBuilder, type: () -> T }
  - { name: getMany, of: QueryBuilder, type: () -> list<T> }
  - { name: getManyAndCount, of: QueryBuilder, type: "() -> [list<T>, plain]" }
