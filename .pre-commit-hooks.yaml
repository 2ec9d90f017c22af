- id: verify
  name: verify the mathematics
  description: Proves or refutes the formulas of the documents that changed.
  entry: verify check --allow-empty --force-exclude
  language: python
  files: \.(md|markdown|mdx|qmd|[Rr]md|rst|tex|ipynb|txt)$
  require_serial: true # verify uses the cores itself
