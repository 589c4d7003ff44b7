library: "@prisma/client"
models:
  - { name: "*", means: names-members }
