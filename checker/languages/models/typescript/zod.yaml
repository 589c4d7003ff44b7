# The schemas themselves are syntax, which the front end reads as types.
library: zod
models:
  - { name: [.parse, .parseAsync], means: parses }
  - { name: [.safeParse, .safeParseAsync, .spa], means: parses-safely }
  - { name: [infer, input, output, TypeOf], means: inferred-type }
  - { name: [ZodType<T>, ZodSchema<T>, Schema<T>], extends: "{ parse: (any) -> T, safeParse: (any) -> { data: T } }" }
