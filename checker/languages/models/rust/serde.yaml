# The attributes of serde, strum, sqlx and clap are syntax, which the front end reads.
library: "*"
models:
  - { name: serde_json.to_value, means: returns }
  - { name: [serde_json.to_string, serde_json.to_string_pretty, serde_json.to_vec, serde_json.to_vec_pretty],
      means: renders }
  - { name: serde_json.from_value, means: input, type: "<T>(validated<T>) -> given<T, input>" }
  - name: [serde_json.from_str, serde_json.from_slice, serde_yaml.from_str,
      serde_yaml.from_slice, serde_yaml.from_value, toml.from_str, toml.from_slice]
    means: input
    type: "<T>(any) -> given<T, input>"
  # The reader's type comes first.
  - { name: [serde_json.from_reader, serde_yaml.from_reader], means: input, type: "<R, T>(any) -> given<T, input>" }
