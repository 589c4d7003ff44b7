# What an HTTP client gives is its own, whatever it was sent. The body is the answer to the program's own request.
library: [requests, httpx, aiohttp, urllib3]
models:
  - { name: [get, post, put, patch, delete, head, options, request, stream], type: "(*any, **any) -> Response" }
  - { name: [Session, Client, AsyncClient, ClientSession, PoolManager], type: "(*any, **any) -> Client" }
  - { name: [Session, AsyncClient, ClientSession, PoolManager], extends: Client }
  - { name: [get, post, put, patch, delete, head, options, request, send, stream], of: Client,
      type: "(*any, **any) -> Response" }
  - { name: ClientResponse, extends: Response }
  - { name: json, of: Response, type: "(**any) -> response" }
  - { name: [Client, Response], extends: own }
