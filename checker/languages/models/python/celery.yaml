library: celery
models:
  - { name: task, of: Celery, means: wraps }
  - { name: shared_task, means: wraps }
  - { name: [.delay, .delay_on_commit, .s, .si], means: calls }
  - { name: [.apply_async, .apply_async_on_commit], means: spawns }
  - { name: AsyncResult, type: "(*any, **any) -> Self", extends: own }
  # What a task returned.
  - { name: [get, wait, result, info], of: AsyncResult, type: any }
