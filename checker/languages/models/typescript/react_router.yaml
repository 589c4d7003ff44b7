library: [react-router, react-router-dom, "@remix-run/react", "@remix-run/node"]
models:
  - { name: [useLoaderData, useActionData, useRouteLoaderData], type: "<F>(*any) -> given<result<F>, F>" }
  - { name: useOutletContext, type: <T>() -> T }
  - { name: [json, data], means: returns }
