library: [fastapi, starlette]
models:
  - { name: [FastAPI, APIRouter], type: "(*any, **any) -> APIRouter" }
  - { name: FastAPI, extends: APIRouter }
  - { name: [get, post, put, patch, delete, head, options, trace, api_route, websocket, add_api_route,
      add_api_websocket_route], of: APIRouter, means: validates,
      type: "<T>(*any, response_model: type<T>, **any) -> ((*any) -> validated<T>) -> own" }
  - { name: [Query, Path, Body, Form, File, Header, Cookie], means: field-default }
  - { name: [Depends, Security], means: dependency, type: "<T>((() -> list<T>) | type<T> | (() -> T), **any) -> T" }
  - { name: [Depends, Security], means: validates }
  - { name: .add_task, means: calls, argument: 1 }
  - { name: run_in_threadpool, means: invokes }
  - { name: [Request, Response, JSONResponse, WebSocket, HTTPException, status], type: own, extends: own }
  # Middleware may put any record in these.
  - { name: [state, user, auth, app, scope, session], of: Request, type: any }
  - { name: [state, user, auth, app, scope, session], of: WebSocket, type: any }
  - { name: [query_params, path_params, headers, cookies], of: Request, type: input }
  - { name: [query_params, path_params, headers, cookies], of: WebSocket, type: input }
  - { name: [json, form, body], of: Request, type: "(**any) -> input" }
  - { name: [receive_json, receive_text, iter_json, iter_text], of: WebSocket, type: "(*any, **any) -> input" }
