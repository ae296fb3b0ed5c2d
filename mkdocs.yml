site_name: ergmkit
site_description: Exponential random graph models for networks with unknown ties

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [framework]
          options:
            docstring_options: { warn_missing_types: false, warn_unknown_params: false }
            filters: ["!^_"]
            heading_level: 2
            members_order: source
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Quick start: index.md
  - install.md
  - cli.md
  - from-r.md
  - Data:
      - networks.md
      - surveys.md
      - files.md
  - Models:
      - models.md
      - attributes.md
      - Terms: terms.md
      - constraints.md
      - simulation.md
  - Fitting:
      - fitting.md
      - diagnostics.md
      - saved-files.md
  - Imputing:
      - imputation.md
      - hope.md
      - studies.md
      - tutorials/schools.md
  - Sampling:
      - sampled-networks.md
      - sampling-bias.md
      - tutorials/opinion-poll.md
  - Extending:
      - extending/index.md
      - extending/dyad-terms.md
      - extending/python-terms.md
      - extending/constraints.md
      - extending/c.md
      - extending/testing.md
      - extending/plugins.md
  - How it works:
      - performance.md
      - limits.md
      - methods/estimators.md
      - methods/monte-carlo.md
      - architecture.md
  - API reference:
      - api/networks.md
      - api/models.md
      - api/estimation.md
      - api/diagnostics.md
      - api/imputation.md
      - api/designs.md
      - api/extending.md
      - api/errors.md
