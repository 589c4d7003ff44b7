library: rest_framework
models:
  - name: [CharField, ChoiceField, MultipleChoiceField, SlugField, EmailField, URLField, IntegerField, FloatField,
      DecimalField, BooleanField, DateField, DateTimeField, UUIDField, ListField, DictField, JSONField, FileField,
      HiddenField, ReadOnlyField, SerializerMethodField, PrimaryKeyRelatedField, SlugRelatedField, RegexField,
      BigIntegerField, TimeField, DurationField, ImageField, IPAddressField]
    means: column
  - { name: [ModelSerializer, HyperlinkedModelSerializer], extends: Serializer }
  - { name: [ReadOnlyField, SerializerMethodField, HiddenField], means: validates }
  - { name: Serializer, type: "(instance: any, data: lookups<Self>, **any) -> Self" }
  - { name: accepts(), of: ModelSerializer, type: "Self[Meta][fields]" }
  - { name: refuses(), of: ModelSerializer, type: "Self[Meta][exclude] | Self[Meta][read_only_fields]" }
  - { name: data, of: Serializer, type: fields<Self> }
  - { name: validated_data, of: Serializer, type: validated<Self> }
  - { name: validate, of: Serializer, type: (fields<Self>) -> fields<Self> }
  - { name: [errors, fields, is_valid], of: Serializer, type: own }
  # A view may put any record there.
  - { name: context, of: Serializer, type: "map<plain, any>" }
  - { name: initial_data, of: Serializer, type: input }
  - { name: [instance, describes()], of: ModelSerializer, type: "result<Self[Meta][model]>" }
  # What was validated has the fields of the model.
  - { name: [validated_data, data], of: ModelSerializer, type: "fields<Self[instance]>" }
  - { name: validate, of: ModelSerializer, type: "(Self[validated_data]) -> Self[validated_data]" }
  - { name: save, of: ModelSerializer, means: writes, type: "(**fields<Self[instance]>) -> Self[instance]" }
  - { name: create, of: ModelSerializer, type: "(validated_data: Self[validated_data]) -> Self[instance]" }
  - { name: update, of: ModelSerializer,
      type: "(instance: Self[instance], validated_data: Self[validated_data]) -> Self[instance]" }
  - { name: to_representation, of: ModelSerializer, type: "(instance: Self[instance]) -> Self[data]" }

  - name: [GenericViewSet, ModelViewSet, ReadOnlyModelViewSet, CreateAPIView, ListAPIView, RetrieveAPIView,
      UpdateAPIView, DestroyAPIView, ListCreateAPIView, RetrieveUpdateAPIView, RetrieveDestroyAPIView,
      RetrieveUpdateDestroyAPIView]
    extends: GenericAPIView
  - name: [ModelViewSet, CreateAPIView, UpdateAPIView, ListCreateAPIView, RetrieveUpdateAPIView,
      RetrieveUpdateDestroyAPIView, CreateModelMixin, UpdateModelMixin]
    extends: WritingView
  - { name: submits(), of: WritingView, type: "result<Self[serializer_class]>" }
  - { name: get_queryset, of: GenericAPIView, type: "() -> Self[queryset]" }
  - { name: get_object, of: GenericAPIView, type: "() -> element<result<Self[get_queryset]>>" }
  - { name: [filter_queryset, paginate_queryset], of: GenericAPIView, type: <Q>(Q) -> Q }
  - { name: get_serializer_class, of: GenericAPIView, type: "() -> Self[serializer_class]" }
  - { name: get_serializer, of: GenericAPIView, type: "(*any, **any) -> result<result<Self[get_serializer_class]>>" }
  - { name: [perform_create, perform_update], of: GenericAPIView, type: "(result<Self[get_serializer]>) -> none" }
  - { name: perform_destroy, of: GenericAPIView, type: "(result<Self[get_object]>) -> none" }
  - { name: get_object_or_404, means: lookup, type: "<T>(type<T> | list<T>, *any, **lookups<T>) -> T" }
  - { name: [action, api_view], means: fills }
  - { name: [Response, status], type: own }
