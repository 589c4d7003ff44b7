library: [lodash, lodash-es, es-toolkit, remeda]
models:
  - { name: set, means: set-path }
  - { name: [assign, merge, defaults], means: merge-properties }
  - { name: [clone, cloneDeep, debounce, throttle, memoize, once], means: returns }
  - { name: [uniq, compact, reverse, difference, without, take, drop, shuffle], means: select }
  - { name: [concat, union], means: concat }
  - { name: map, means: each-map }
  - { name: filter, means: each-filter }
  - { name: [isEmpty, isEqual, isNil, isArray, isString, size], means: inspects }
  - { name: [filter, reject], type: "<T>(list<T>, ((T) -> any) | lookups<T>) -> list<T>" }
  - { name: [some, every, findIndex, findLastIndex], type: "<T>(list<T>, ((T) -> any) | lookups<T>) -> plain" }
  - { name: [find, findLast], type: "<T>(list<T>, ((T) -> any) | lookups<T>) -> T" }
  - { name: [sortBy, orderBy, uniqBy], type: "<T>(list<T>, ((T) -> any) | list<(T) -> any>, *any) -> list<T>" }
  - { name: [maxBy, minBy, first, head, last], type: "<T>(list<T>, (T) -> any) -> T" }
  - { name: groupBy, type: "<T>(list<T>, (T) -> any) -> map<plain, list<T>>" }
  - { name: keyBy, type: "<T>(list<T>, (T) -> any) -> map<plain, T>" }
  - { name: [partition, chunk], type: "<T>(list<T>, (T) -> any) -> list<list<T>>" }
  - { name: [pick, omit, pickBy, omitBy], type: "<T>(T, *any) -> T" }
  - { name: get, type: "<T, K, D>(T, K, D) -> T[K] | given<D, none>" }
