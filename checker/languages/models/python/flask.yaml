library: [flask, quart]
models:
  - { name: [Flask, Quart, Blueprint], type: "(*any, **any) -> Flask" }
  - { name: [route, get, post, put, patch, delete, add_url_rule], of: Flask, means: fills, type: own }
  - { name: request, means: input }
  - { name: [jsonify, make_response, Response, render_template, url_for], type: own }
  - { name: abort, means: exits }
