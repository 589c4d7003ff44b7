library: "@nestjs/common"
models:
  - { name: [Body, Query, Param], means: fills }
