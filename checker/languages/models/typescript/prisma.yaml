# `A` is what the methods of the model `T` take. The schema gives both.
library: "@prisma/client"
models:
  - { name: "*", means: names-members }
  - { name: Data<T>, extends: fields<T> }
  - { name: Filter<T>, extends: lookups<T> }
  - { name: Client, extends: own }
  - { name: $extends, of: Client, type: (any) -> Self }
  - { name: [$primary, $replica], of: Client, type: () -> Self }
  - { name: $transaction, of: Client, type: "<R>(((Self) -> R) | R, any) -> R" }
  - { name: [$queryRaw, $queryRawUnsafe], of: Client, type: <T>(*any) -> T }
  - { name: "Delegate<T, A>", extends: own }
  - name: [create, update, upsert, delete, findUnique, findUniqueOrThrow, findFirst, findFirstOrThrow]
    of: Delegate
    type: (A) -> T
  - { name: [findMany, createManyAndReturn, updateManyAndReturn, groupBy], of: Delegate, type: (A) -> list<T> }
  - { name: [createMany, updateMany, deleteMany, count, aggregate], of: Delegate, type: (A) -> own }
