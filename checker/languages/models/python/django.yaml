library: django
models:
  - { name: Model, type: "(**fields<Self>) -> Self" }
  - { name: [objects, _default_manager, _base_manager], of: Model, type: Manager<Self> }
  - { name: [AbstractUser, AbstractBaseUser], extends: Model }
  - { name: [pk, id, _state, _meta, DoesNotExist], of: Model, type: own }
  - { name: [save, asave, delete, adelete, refresh_from_db, full_clean], of: Model, type: "(*any, **any) -> own" }
  - name: [CharField, TextField, SlugField, EmailField, URLField, ChoiceField, TypedChoiceField, MultipleChoiceField,
      IntegerField, SmallIntegerField, BigIntegerField, PositiveIntegerField, PositiveSmallIntegerField,
      PositiveBigIntegerField, FloatField, DecimalField, BooleanField, DateField, DateTimeField, TimeField,
      DurationField, UUIDField, AutoField, BigAutoField, JSONField, ArrayField, FileField, ImageField, BinaryField,
      GenericIPAddressField]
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
  - { name: from_queryset, of: QuerySet, type: "<Q>(type<Q>) -> type<Q>" }
  - { name: model, of: QuerySet, type: type<T> }
  - { name: [filter, exclude, complex_filter], of: QuerySet, means: lookup, type: "(*any, **lookups<T>) -> Self" }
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
  - { name: [in_bulk, ain_bulk], of: QuerySet, type: "(*any, **any) -> map<plain, T>" }
  - { name: values, of: QuerySet, type: "(*any, **any) -> Values<T, fields<T>>" }
  - name: values_list
    of: QuerySet
    type: "(<K>(K) -> Values<T, [T[K]]>) | (<K, L>(K, L) -> Values<T, [T[K], T[L]]>)
      | (<K>(K, *none, flat: any) -> Values<T, T[K]>) | ((*any, **any) -> Values<T, own>)"
  - name: [aggregate, aaggregate, count, acount, exists, aexists, contains, acontains, delete, adelete, bulk_update,
      abulk_update, dates, datetimes, explain, add, set, remove, clear]
    of: QuerySet
    type: "(*any, **any) -> own"

  - { name: [Q, When], means: lookup, type: "(*any, **any) -> own" }
  - { name: [get_object_or_404, aget_object_or_404], means: lookup,
      type: "<T>(type<T> | list<T>, *any, **lookups<T>) -> T" }
  - { name: [get_list_or_404, aget_list_or_404], means: lookup,
      type: "<T>(type<T> | list<T>, *any, **lookups<T>) -> list<T>" }
  - { name: Value, means: returns }
  - { name: F, means: names-field }
  - { name: [Case, Coalesce], means: choice }
  - { name: Paginator, type: "<T>(list<T>, *any, **any) -> Paginator<T>" }
  - { name: [page, get_page], of: Paginator, type: (any) -> Page<T> }
  - { name: Paginator<T>, extends: list<Page<T>> }
  - { name: Page<T>, extends: "list<T> | { object_list: list<T> }" }
  - { name: model_to_dict, type: "<T>(T, **any) -> fields<T>" }

  - { name: receiver, type: "<T>(any, sender: type<T>, **any) -> ((sender: type<T>, instance: T) -> any) -> any" }
  - { name: [atomic, login_required, permission_required, csrf_exempt, cache_page, gzip_page, method_decorator],
      means: wraps }
  - { name: atomic, means: propagates }
  - { name: cached_property, means: getter }
  - { name: [asgiref::sync_to_async, asgiref::async_to_sync], means: returns }

  - { name: [DetailView, UpdateView, DeleteView, CreateView, ListView], extends: "{
      get_object: (*any) -> element<result<Self[get_queryset]>>, object: result<Self[get_object]>,
      get_queryset: () -> QuerySet<result<Self[model]>> }" }
  - { name: [Form, ModelForm], extends: "{ cleaned_data: validated<Self> }" }
  - { name: FormView, extends: "{ form_valid: (result<Self[form_class]>) -> any }" }
  - { name: [CreateView, UpdateView], extends: "{ form_valid: ({ instance: result<Self[model]>,
      cleaned_data: validated<result<Self[model]>>, save: (*any, **any) -> result<Self[model]> }) -> any }" }
  - { name: describes(), of: factory::DjangoModelFactory, type: "result<Self[Meta][model]>" }
  - { name: instance, of: ModelForm, type: "result<Self[Meta][model]>" }
  - { name: save, of: ModelForm, type: "(*any, **any) -> Self[instance]" }
  - { name: [HttpRequest, HttpResponse, JsonResponse, settings], type: own }
