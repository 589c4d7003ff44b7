# The globals of JavaScript, browsers and Node. A name that starts with a dot is a method of any value.
models:
  - { name: String, means: show }
  - { name: Object.freeze, means: freeze }
  - { name: [Object.seal, structuredClone, Promise.resolve, Promise.all], means: returns }
  - { name: [Promise.race, Promise.any], means: element }
  - { name: Array.from, means: list }
  - { name: Set, means: distinct, type: <T>(list<T>) -> list<T> }
  - { name: Map, means: table, type: "<K, V>(list<[K, V]>) -> map<K, V>" }
  - { name: Object.fromEntries, means: object }
  - { name: Object.assign, means: merge-properties }
  - { name: [Object.keys, Object.getOwnPropertyNames, Reflect.ownKeys, .keys], means: keys }
  - { name: [Object.values, .values], means: values }
  - { name: [Object.entries, .entries], means: entries }
  - { name: [Object.hasOwn, Reflect.has, Object.prototype.hasOwnProperty.call, .hasOwnProperty], means: has-key }
  - { name: Reflect.get, means: get-property }
  - { name: Reflect.set, means: set-property }
  - { name: [Object.defineProperty, Reflect.defineProperty], means: describe }
  - { name: require, means: imports }
  - { name: process.exit, means: exits }
  - name: [Array.isArray, Boolean, Number, BigInt, parseInt, parseFloat, isNaN, Symbol, Object.is, Object.isFrozen,
      Object.getPrototypeOf, Object.getOwnPropertySymbols, Buffer.isBuffer, ArrayBuffer.isView,
      console.*, Math.*, Number.*, .startsWith, .endsWith, .test, .localeCompare]
    means: inspects
  - { name: [JSON.stringify, encodeURIComponent], means: renders }
  - { name: fetch, means: input, type: (*any) -> Response }
  - name: [URL, URLSearchParams, FormData, qs::parse, querystring::parse, util::parseArgs, JSON.parse, prompt,
      localStorage.getItem, sessionStorage.getItem, process.env, process.argv, import.meta.env, window.location,
      location, .exec, .match, .json, .text, .formData]
    means: input
  - { name: document, means: input, type: own }

  # Unlike `String`, it does not spell an absent value.
  - { name: .toString, means: converts }
  - { name: [.toLowerCase, .toLocaleLowerCase], means: lower }
  - { name: [.toUpperCase, .toLocaleUpperCase], means: upper }
  - { name: .trim, means: trim }
  - { name: .trimStart, means: trim-start }
  - { name: .trimEnd, means: trim-end }
  - { name: .replace, means: replace-first }
  - { name: .replaceAll, means: replace-all }
  - { name: .slice, means: slice }
  - { name: .split, means: split }
  - { name: .join, means: join, argument: 1 }
  - { name: .concat, means: concat }
  - { name: [.get, .at], means: get-item }
  - { name: [.set, .append], means: set-item }
  - { name: [.push, .add], means: add, argument: 1 }
  - { name: [.unshift, .fill], means: insert, argument: 1 }
  - { name: .splice, means: insert, argument: 3 }
  - { name: [.pop, .shift], means: take }
  - { name: [.sort, .reverse, .delete, .clear, .copyWithin], means: disturb }
  - { name: [.toSorted, .toReversed], means: select }
  - { name: .map, means: each-map }
  - { name: .flatMap, means: each-flat-map }
  - { name: .filter, means: each-filter }
  - { name: [.find, .findLast], means: each-find }
  - { name: [.forEach, .some, .every, .findIndex, .findLastIndex], means: each-visit }
  - { name: [.reduce, .reduceRight], means: reduce }
  - { name: .then, means: then }
  - { name: .call, means: invokes, argument: 1 }
  - { name: .bind, means: bind }
  - { name: [.includes, .has], means: holds }
  - { name: [.indexOf, .lastIndexOf], means: locates }
  - { name: [Object, Error, TypeError, RangeError], means: plain-base }

  # A promise stands for what it gives.
  - { name: [Promise, PromiseLike, Awaited, Readonly, Required, NonNullable, NoInfer, Pick], means: wrapper-type }
  - { name: Partial, means: partial-type }
  - name: [Array, ReadonlyArray, Set, ReadonlySet, Iterable, IterableIterator, AsyncIterable, AsyncIterableIterator,
      Generator, AsyncGenerator]
    means: collection-type
  - { name: Record, means: table-type }
  - { name: [Map, ReadonlyMap, WeakMap], means: table-type }
  - { name: Omit, means: omit-type }
  - { name: Extract, means: extract-type }
  - { name: Exclude, means: exclude-type }
  - { name: [ReturnType<F>, InstanceType<F>], extends: result<F> }
  - { name: Parameters<F>, extends: parameters<F> }

  - { name: Promise, type: "<T>(((T) -> none, own) -> any) -> T" }
  - { name: Promise.allSettled, type: "<T>(list<T>) -> list<{ status: plain, value: T, reason: own }>" }
  - { name: .catch, type: "<U>((own) -> U) -> Self | given<U, Self>" }
  - { name: .finally, type: (any) -> Self }
  - { name: Array, type: <T>(*any) -> list<T> }
  - { name: Object.groupBy, type: "<T>(list<T>, (T) -> any) -> map<plain, list<T>>" }
  - { name: [reduce, reduceRight], of: list, type: "(((element<Self>, element<Self>, plain) -> any) -> element<Self>)
      | (<U>((U, element<Self>, plain) -> U, U) -> U)" }
  - { name: flat, of: list, type: (*any) -> list<element<element<Self>>> }
  - { name: [toSpliced, with], of: list, type: (*any) -> Self }
  - { name: [length, size], of: list, type: plain }
  - { name: json, of: Response, type: () -> response }
  - { name: json, of: Request, type: () -> input }
  - { name: [Response, Request], extends: own }
  - { name: [Object, Function], extends: any }
  - { name: CustomEvent<T>, extends: "{ detail: T } | own" }
  - { name: MessageEvent<T>, extends: "{ data: given<T, input> } | own" }
  - { name: [window, navigator, performance, crypto, process, Intl, Date, Response, DOMParser, fs::*, path::*,
      child_process::*],
      type: own }
