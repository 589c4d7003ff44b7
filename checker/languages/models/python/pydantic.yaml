library: [pydantic, pydantic_settings]
models:
  - { name: BaseModel, means: validating-base, type: "(**fields<Self>) -> Self" }
  - { name: BaseSettings, means: settings-base, extends: BaseModel }
  - { name: Field, means: field-default }
  - { name: dataclass, means: record }
  - { name: [field_validator, validator], means: hook, argument: 1 }
  # It may replace any field.
  - { name: [model_validator, root_validator], means: hook }
  - { name: validate_call, means: validates }
  # Only SQLModel's take `update`.
  - { name: [model_validate, parse_obj, from_orm], of: BaseModel,
      type: "(obj: validated<Self>, update: validated<Self>, **any) -> Self" }
  - { name: [model_validate_json, model_validate_strings, parse_raw, parse_file, validate], of: BaseModel,
      type: "(validated<Self>, **any) -> Self" }
  - { name: [model_construct, construct], of: BaseModel, type: (**fields<Self>) -> Self }
  - { name: [model_copy, copy], of: BaseModel, type: "(*none, update: fields<Self>, **any) -> Self" }
  - { name: [model_dump, dict], of: BaseModel, type: (**any) -> fields<Self> }
  - { name: [model_dump_json, model_json_schema, model_fields, model_fields_set], of: BaseModel, type: own }
  - { name: TypeAdapter, type: "<T>(type<T>, **any) -> { validate_python: (validated<T>, **any) -> T,
      validate_json: (validated<T>, **any) -> T, validate_strings: (validated<T>, **any) -> T }" }
