# Libraries whose classes declare fields as Django's do.
library: [wtforms, peewee, param]
models:
  - { name: [CharField, TextField, StringField, SelectField, RadioField, Selector, ObjectSelector, ListSelector],
      means: column }
