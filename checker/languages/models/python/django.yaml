library: django
models:
  - { name: Model, type: "(**fields<Self>) -> Self" }
  - { name: [objects, _default_manager, _base_manager], of: Model, type: Manager<Self> }
  - { name: [AbstractUser, AbstractBaseUser], extends: Model }
  - { name: objects, of: AbstractUser, type: UserManager<Self> }
  - { name: [pk, id, _state, _meta, DoesNotExist, MultipleObjectsReturned], of: Model, type: own }
  - { name: [save, asave, delete, adelete, refresh_from_db, arefresh_from_db, full_clean, clean_fields], of: Model,
      type: "(*any, **any) -> own" }
  - name: [CharField, TextField, SlugField, EmailField, URLField, ChoiceField, TypedChoiceField, MultipleChoiceField,
      IntegerField, SmallIntegerField, BigIntegerField, PositiveIntegerField, PositiveSmallIntegerField,
      PositiveBigIntegerField, FloatField, DecimalField, BooleanField, DateField, DateTimeField, TimeField,
      DurationField, UUIDField, AutoField, BigAutoField, JSONField, ArrayField, FileField, ImageField, BinaryField,
      GenericIPAddressField, SmallAutoField, FilePathField, HStoreField, TypedMultipleChoiceField]
    means: column
  - { name: ForeignKey, means: to-one }
  - { name: OneToOneField, means: one-to-one }
  - { name: ManyToManyField, means: to-many }

  - { name: QuerySet<T>, extends: list<T> }
  - { name: [Manager<T>, BaseManager<T>, RelatedManager<T>, UserManager<T>, BaseUserManager<T>], extends: QuerySet<T> }
  - { name: "Values<T, R>", extends: list<R> | QuerySet<T> }
  - name: [all, none, alias, annotate, order_by, distinct, reverse, defer, only, using, extra, raw, union, intersection,
      difference, select_for_update, select_related, prefetch_related, iterator, aiterator, get_queryset, as_manager,
      db_manager]
    of: QuerySet
    type: "(*any, **any) -> Self"
  - { name: from_queryset, of: QuerySet, type: "<Q>(type<Q>, *any, **any) -> type<Q>" }
  - { name: model, of: QuerySet, type: type<T> }
  - { name: [filter, exclude], of: QuerySet, means: lookup, type: "(*any, **lookups<T>) -> Self" }
  - { name: complex_filter, of: QuerySet, type: (lookups<T>) -> Self }
  - { name: [get, aget], of: QuerySet, means: lookup, type: "(*any, **lookups<T>) -> element<Self>" }
  - { name: [first, afirst, last, alast, earliest, aearliest, latest, alatest], of: QuerySet,
      type: (*any) -> element<Self> }
  - { name: [create, acreate], of: QuerySet, means: writes, type: (**fields<T>) -> T }
  - { name: [update, aupdate], of: QuerySet, means: writes, type: (**fields<T>) -> plain }
  - name: [get_or_create, aget_or_create, update_or_create, aupdate_or_create]
    of: QuerySet
    means: writes
    type: "(defaults: fields<T>, create_defaults: fields<T>, **fields<T>) -> [T, plain]"
  - { name: [bulk_create, abulk_create], of: QuerySet, type: "(*any, **any) -> list<T>" }
  - { name: [create_user, acreate_user, create_superuser, acreate_superuser], of: UserManager,
      type: "(*any, password: any, **fields<T>) -> T" }
  - { name: [in_bulk, ain_bulk], of: QuerySet, type: "(*any, **any) -> map<plain, T>" }
  - { name: values, of: QuerySet, type: "(*any, **any) -> Values<T, fields<T>>" }
  - name: values_list
    of: QuerySet
    type: "(<K>(K, *none, named: any) -> Values<T, [T[K]]>) | (<K>(K, *none, flat: any) -> Values<T, T[K]>)
      | (<K, L>(K, L, **any) -> Values<T, [T[K], T[L]]>) | (<K, L, M>(K, L, M, **any) -> Values<T, [T[K], T[L], T[M]]>)
      | (<K, L, M, N>(K, L, M, N, **any) -> Values<T, [T[K], T[L], T[M], T[N]]>)
      | ((*any, **any) -> Values<T, list<any>>)"
  - name: [aggregate, aaggregate, count, acount, exists, aexists, contains, acontains, delete, adelete, bulk_update,
      abulk_update, dates, datetimes, explain, aexplain, remove, aremove, clear, aclear]
    of: QuerySet
    type: "(*any, **any) -> own"
  # `through_defaults` writes a row of a class that is not known. As no field of `T`, it stays undecided.
  - { name: [add, aadd, set, aset], of: QuerySet, type: "(*any, **fields<T>) -> none" }
  - { name: [query, db, ordered], of: QuerySet, type: own }

  - { name: [Q, When], means: lookup, type: "(*any, **any) -> own" }
  - { name: [get_object_or_404, aget_object_or_404], means: lookup,
      type: "<T>(type<T> | list<T>, *any, **lookups<T>) -> T" }
  - { name: [get_list_or_404, aget_list_or_404], means: lookup,
      type: "<T>(type<T> | list<T>, *any, **lookups<T>) -> list<T>" }
  - { name: Value, means: returns }
  - { name: F, means: names-field }
  - { name: [Case, Coalesce], means: choice }
  - { name: Paginator, type: "<T>(object_list: list<T>, *any, **any) -> Paginator<T>" }
  - { name: [page, get_page], of: Paginator, type: (any) -> Page<T> }
  - { name: Paginator<T>, extends: "list<Page<T>> | { object_list: list<T> }" }
  - { name: Page<T>, extends: "list<T> | { object_list: list<T>, paginator: Paginator<T> }" }
  - { name: model_to_dict, type: "<T>(instance: T, *any, **any) -> fields<T>" }

  - { name: receiver, type: "<T>(any, sender: type<T>, **any) -> ((sender: type<T>, instance: T) -> any) -> any" }
  - { name: [atomic, login_required, permission_required, csrf_exempt, cache_page, gzip_page, method_decorator],
      means: wraps }
  - { name: atomic, means: propagates }
  - { name: cached_property, means: getter }
  - { name: [asgiref::sync_to_async, asgiref::async_to_sync], means: returns }

  - { name: [DetailView, UpdateView, DeleteView, CreateView, ListView], extends: "{
      get_object: (*any) -> element<result<Self[get_queryset]>>, object: result<Self[get_object]>,
      get_queryset: () -> QuerySet<result<Self[model]>>, object_list: result<Self[get_queryset]> }" }
  - { name: [Form, ModelForm], extends: "{ cleaned_data: validated<Self> }" }
  - { name: FormView, extends: "{ form_valid: (result<Self[form_class]>) -> any }" }
  - { name: [CreateView, UpdateView], extends: "{ form_valid: ({ instance: result<Self[model]>,
      cleaned_data: validated<result<Self[model]>>, save: (*any, **any) -> result<Self[model]> }) -> any }" }
  - { name: describes(), of: factory::DjangoModelFactory, type: "result<Self[Meta][model]>" }
  - { name: instance, of: ModelForm, type: "result<Self[Meta][model]>" }
  - { name: ModelForm, type: "(data: lookups<Self>, *any, **any) -> Self" }
  - { name: accepts(), of: ModelForm, type: "Self[Meta][fields]" }
  - { name: refuses(), of: ModelForm, type: "Self[Meta][exclude]" }
  - { name: submits(), of: CreateView, type: "result<Self[form_class]>" }
  - { name: submits(), of: UpdateView, type: "result<Self[form_class]>" }
  - { name: save, of: ModelForm, type: "(*any, **any) -> Self[instance]" }
  - { name: [HttpRequest, HttpResponse, JsonResponse, settings], type: own }
