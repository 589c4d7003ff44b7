library: "@tauri-apps/api"
models:
  - { name: invoke, type: "<T>(cmd: any, args: any, options: any) -> given<T, response>" }
  - { name: emitTo, type: "(target: any, event: any, payload: any) -> none" }
  - { name: [listen, once], type: "<T>(event: any, handler: ({ payload: given<T, input> } | own) -> any) -> own" }
