library: rest_framework
models:
  - name: [CharField, ChoiceField, MultipleChoiceField, SlugField, EmailField, URLField, IntegerField, FloatField,
      DecimalField, BooleanField, DateField, DateTimeField, UUIDField, ListField, DictField, JSONField, FileField,
      HiddenField, ReadOnlyField, SerializerMethodField, PrimaryKeyRelatedField]
    means: column
  - { name: [ModelSerializer, HyperlinkedModelSerializer], extends: Serializer }
  - { name: Serializer, type: "(*any, **any) -> Self" }
  - { name: data, of: Serializer, type: fields<Self> }
  - { name: validated_data, of: Serializer, type: validated<Self> }
  - { name: validate, of: Serializer, type: (fields<Self>) -> fields<Self> }
  - { name: [errors, context, fields], of: Serializer, type: own }
  - { name: initial_data, of: Serializer, type: input }
  - { name: [instance, describes()], of: ModelSerializer, type: "result<Self[Meta][model]>" }
  # What was validated has the fields of the model.
  - { name: [validated_data, data], of: ModelSerializer, type: "fields<Self[instance]>" }
  - { name: validate, of: ModelSerializer, type: "(Self[validated_data]) -> Self[validated_data]" }
  - { name: save, of: ModelSerializer, means: writes, type: "(**fields<Self[instance]>) -> Self[instance]" }
  - { name: create, of: ModelSerializer, type: "(Self[validated_data]) -> Self[instance]" }
  - { name: update, of: ModelSerializer, type: "(Self[instance], Self[validated_data]) -> Self[instance]" }
  - { name: to_representation, of: ModelSerializer, type: "(Self[instance]) -> Self[data]" }

  - name: [GenericViewSet, ModelViewSet, ReadOnlyModelViewSet, CreateAPIView, ListAPIView, RetrieveAPIView,
      UpdateAPIView, DestroyAPIView, ListCreateAPIView, RetrieveUpdateAPIView, RetrieveDestroyAPIView,
      RetrieveUpdateDestroyAPIView]
    extends: GenericAPIView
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
