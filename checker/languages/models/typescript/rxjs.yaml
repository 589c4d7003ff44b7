library: rxjs
models:
  - { name: Observable<T>, type: "<T>((Observer<T>) -> any) -> Observable<T>" }
  - { name: [Observer<T>, Subscriber<T>], extends: "{ next: (T) -> none } | own" }
  - { name: [Subject<T>, ReplaySubject<T>, "@angular/core::EventEmitter<T>"], extends: "rxjs::Observable<T>
      | { next: (T) -> none, emit: (T) -> none }" }
  - { name: BehaviorSubject<T>, type: <T>(T) -> BehaviorSubject<T>,
      extends: "Subject<T> | { value: T, getValue: () -> T }" }
  - { name: subscribe, of: Observable, type: "(((T) -> any) | { next: (T) -> any }, *any) -> own" }
  - { name: asObservable, of: Observable, type: () -> Observable<T> }
  - { name: forEach, of: Observable, type: ((T) -> any) -> none }
  - { name: toPromise, of: Observable, type: () -> T }
  - name: pipe
    of: Observable
    type: "(<A>(Operator<T, A>) -> Observable<A>) | (<A, B>(Operator<T, A>, Operator<A, B>) -> Observable<B>)
      | (<A, B, C>(Operator<T, A>, Operator<A, B>, Operator<B, C>) -> Observable<C>)
      | (<A, B, C, D>(Operator<T, A>, Operator<A, B>, Operator<B, C>, Operator<C, D>) -> Observable<D>)
      | ((*any) -> Observable<any>)"
  - { name: "Operator<T, U>", extends: own }
  - { name: map, type: "<T, U>((T, plain) -> U) -> Operator<T, U>" }
  - { name: [switchMap, mergeMap, concatMap, exhaustMap], type: "<T, U>((T) -> Observable<U> | U) -> Operator<T, U>" }
  - { name: [filter, takeWhile], type: "<T>((T) -> any, *any) -> Operator<T, T>" }
  - { name: tap, type: "<T>(((T) -> any) | { next: (T) -> any }, *any) -> Operator<T, T>" }
  - { name: [first, last], type: "<T>((T) -> any, T) -> Operator<T, T>" }
  - { name: [take, skip, takeUntil, debounceTime, delay, distinctUntilChanged, shareReplay, share, retry, finalize],
      type: "<T>(*any) -> Operator<T, T>" }
  - { name: of, type: <T>(*T) -> Observable<T> }
  - { name: from, type: <T>(list<T> | Observable<T> | T) -> Observable<T> }
  - { name: [firstValueFrom, lastValueFrom], type: "<T>(Observable<T>, { defaultValue: T }) -> T" }
