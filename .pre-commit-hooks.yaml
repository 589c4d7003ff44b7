- id: vocable
  name: vocable
  description: Checks the code against the closed sets of strings in the registry.
  entry: vocable check
  language: python
  # A value can come from any file, and deleting one can leave a value dead.
  pass_filenames: false
  always_run: true
