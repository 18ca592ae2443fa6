site_name: taskdict
strict: true
exclude_docs: requirements.txt
validation: {anchors: warn, omitted_files: warn}
theme: readthedocs
nav:
  - index.md
  - Tutorials: [tutorials/parts.md, tutorials/embeddings.md, tutorials/pytorch.md]
  - Use: [commands.md, config.md, files.md, search.md, experiments.md, resuming.md, cluster.md]
  - Call: [python.md, library.md, api.md]
  - Methods: [shapes.md, attributes.md, classifier.md, coding.md]
  - Measurements: [results.md, speed.md, data.md]
  - Inside: [architecture.md, gpu.md]
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.snippets: {base_path: [host/api/include/taskdict], check_paths: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [host/python]
          options: {show_source: false, inherited_members: true, show_root_heading: true, docstring_style: null}
