project:
  roots: [policies]

rules:
  idiomatic:
    # The examples are meant to be copied into one flat folder.
    directory-package-mismatch:
      level: error
      exclude-test-suffix: true
      ignore:
        files: [examples/policies/*]
    # A comprehension is built once. A set rule is evaluated again for each key that is looked up.
    prefer-set-or-object-rule:
      level: ignore
