library: react-hook-form
models:
  - name: useForm
    type: "<T>({ defaultValues: T | (() -> T), values: T, resolver: Resolver<T> }) -> UseFormReturn<T>"
  - { name: "@hookform/resolvers::zodResolver", type: "<S>(S, *any) -> react-hook-form::Resolver<allowed<S>>" }
  - { name: useFormContext, type: <T>() -> UseFormReturn<T> }
  - { name: [Resolver<T>, Control<T>], extends: own }
  - name: UseFormReturn<T>
    extends: "{ control: Control<T>, watch: UseFormWatch<T>, getValues: UseFormWatch<T>, setValue: UseFormSetValue<T>,
      reset: (T | ((T) -> T), any) -> none, handleSubmit: (SubmitHandler<T>, any) -> own,
      setValues: (T | ((T) -> T), any) -> none, resetDefaultValues: (T, any) -> none,
      resetField: <K>(K, { defaultValue: T[K] }) -> none, register: <K>(K, { value: T[K] }) -> own,
      subscribe: ({ callback: ({ values: T } | own) -> any }) -> own, formState: { defaultValues: T } | own } | own"
  - { name: [UseFormWatch<T>, UseFormGetValues<T>], extends: "(() -> T) | (<K>(K, any) -> T[K])" }
  - { name: UseFormSetValue<T>, extends: "<K>(K, T[K], any) -> none" }
  - { name: SubmitHandler<T>, extends: "(T, own) -> any" }
  - { name: useWatch, type: "<T, K>({ control: Control<T>, name: K, defaultValue: T[K] }) -> T[K]" }
  - { name: "Controlled<T, K>", extends: "{ field: { value: T[K], onChange: (T[K]) -> none } | own } | own" }
  - { name: useController, type: "<T, K>({ control: Control<T>, name: K, defaultValue: T[K] }) -> Controlled<T, K>" }
  - name: Controller
    type: "<T, K>({ control: Control<T>, name: K, defaultValue: T[K], render: (Controlled<T, K>) -> any }) -> own"
  - { name: "ControllerProps<T, K>", extends: "{ control: Control<T>, name: K, render: (Controlled<T, K>) -> any }" }
  - name: useFieldArray
    type: "<T, K>({ control: Control<T>, name: K }) -> { fields: T[K], append: (element<T[K]> | T[K], any) -> none,
      prepend: (element<T[K]> | T[K], any) -> none, insert: (any, element<T[K]> | T[K], any) -> none,
      update: (any, element<T[K]>) -> none, replace: (element<T[K]> | T[K]) -> none } | own"
