# always_run covers commits that only delete files. verbose keeps warnings visible when a hook passes.
# The ids that end in -system use the orunmila on the PATH; the others build it from source.

- id: orunmila
  name: orunmila
  description: Block a commit when the agent turns behind it made claims with no evidence.
  entry: orunmila gate pre-commit
  language: golang
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: orunmila-commit-msg
  name: orunmila (message)
  description: Judge the commit message, and add a receipt if the policy asks for one.
  entry: orunmila gate commit-msg
  language: golang
  stages: [commit-msg]
  always_run: true
  verbose: true

- id: orunmila-pre-push
  name: orunmila (push)
  description: Judge the agent turns behind the commits being pushed, and publish their receipts.
  entry: orunmila gate pre-push
  language: golang
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true

- id: orunmila-system
  name: orunmila
  entry: orunmila gate pre-commit
  language: system
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: orunmila-commit-msg-system
  name: orunmila (message)
  entry: orunmila gate commit-msg
  language: system
  stages: [commit-msg]
  always_run: true
  verbose: true

- id: orunmila-pre-push-system
  name: orunmila (push)
  entry: orunmila gate pre-push
  language: system
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
