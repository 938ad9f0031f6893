# The manual as a site. A broken link, a broken anchor or a page that is left out fails the build.
site_name: tactrics
site_dir: target/site
use_directory_urls: false
strict: true
exclude_docs: "*.py"
theme: {name: readthedocs, highlightjs: false}
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: null
            extensions: [tools/native_docstrings.py]
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
nav:
  - README.md
  - install.md
  - Play: [play/README.md, play/rules.md, play/strategy.md, play/terminal.md, play/hosting.md]
  - Script: [script/README.md, script/analysis.md, script/bots.md, script/engine.md]
  - Self-play and training:
      [selfplay/README.md, selfplay/training.md, selfplay/learning.md, selfplay/environments.md]
  - Design rules: [design/README.md, design/house-rules.md]
  - The code: [code/README.md, code/performance.md, code/formats.md, code/protocol.md]
  - Python reference:
      - reference/tactrics.md
      - reference/results.md
      - reference/selfplay.md
      - reference/env.md
      - reference/adapters.md
      - reference/session.md
  - glossary.md
