library: [fastapi, starlette]
models:
  - { name: [FastAPI, APIRouter], type: "(*any, **any) -> APIRouter" }
  - { name: FastAPI, extends: APIRouter }
  - { name: [get, post, put, patch, delete, head, options, api_route, websocket, add_api_route], of: APIRouter,
      means: validates, type: own }
  - { name: [Query, Path, Body, Form, Header, Cookie], means: field-default }
  - { name: [Depends, Security], means: dependency, type: "<T>((() -> list<T>) | type<T> | (() -> T), **any) -> T" }
  - { name: [Depends, Security], means: validates }
  - { name: .add_task, means: calls, argument: 1 }
  - { name: run_in_threadpool, means: invokes }
  - { name: [Request, Response, JSONResponse, WebSocket, HTTPException, status], type: own, extends: own }
