library: "@nestjs/common"
models:
  - { name: [Body, Query, Param], means: fills }
  - { name: [class-validator::IsIn, class-validator::IsEnum, class-validator::Equals], means: validates }
