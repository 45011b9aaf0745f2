name: claims
on:
  pull_request:
    types: [opened, edited, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [main] # the default branch, whose cache serves every pull request
permissions:
  contents: read
  pull-requests: read # so that waivers hold in the merge queue and after the merge
jobs:
  claims:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: orunmila-dev/orunmila@main
