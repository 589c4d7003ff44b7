# What an HTTP client gives is its own, whatever it was sent. The body is the answer to the program's own request.
library: [axios, ky, got]
models:
  - { name: [axios, ky, got], type: AxiosInstance }
  - { name: [get, post, put, patch, delete, head, options, request], type: "<T>(*any) -> AxiosResponse<T>" }
  - { name: create, type: (*any) -> AxiosInstance }
  - { name: [get, post, put, patch, delete, head, options, request, postForm, putForm, patchForm], of: AxiosInstance,
      type: "<T>(*any) -> AxiosResponse<T>" }
  - { name: AxiosInstance, extends: "(<T>(*any) -> AxiosResponse<T>) | own" }
  - { name: AxiosResponse<T>, extends: "{ data: given<T, response>, json: <U>() -> given<U, response> } | own" }
