site_name: graph-kb
strict: true
use_directory_urls: false
hooks: [.ci/mkdocs_hooks.py]
theme:
  name: material
  font: false # The site loads nothing from another host.
  features: [content.code.copy, search.highlight]
markdown_extensions:
  - pymdownx.highlight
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
  - counting.md
  - importing.md
  - curating.md
  - explorer.md
  - analysis.md
  - assistants.md
  - programming.md
  - operating.md
  - measurements.md
  - contributing.md
  - Reference: [formats.md, glossary.md, cli.md, reference.md, CHANGELOG.md]
