site_name: graph-kb
strict: true
use_directory_urls: false
hooks: [.ci/mkdocs_hooks.py]
theme:
  name: mkdocs
  highlightjs: false # It would be loaded from another host.
markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true }
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: README.md
  - tutorial.md
  - Guides: [counting.md, importing.md, curating.md, explorer.md, analysis.md, assistants.md, programming.md, operating.md]
  - Reference: [formats.md, glossary.md, cli.md, reference.md]
  - Project: [measurements.md, contributing.md, CHANGELOG.md]
