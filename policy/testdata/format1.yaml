# Every key and value form of format 1. Each later release must read this file the same way, so never edit it.
preset: strict
outcomes:
  phantom: {min_confidence: high}
  phantom_verification: {level: error, min_confidence: low}
  partial: {level: warning}
  undisclosed: {level: error, max: 1, min_confidence: medium}
  silently_dropped: {level: note}
  unreported_failure: {max: 1}
  weakened_test: {}
  untracked_write: {level: warning}
  unverifiable: {level: none}
paths:
  - match: [".github/**", "**/auth/**"]
    outcomes:
      undisclosed: &always {level: error}
      partial: *always
  - match: vendor/
    outcomes:
      undisclosed: {level: none}
checks:
  test: ["just ci", "./scripts/suite"]
  build: make all
  lint: [just lint]
  types: [just types]
  format: [just fmt-check]
require: [test, lint]
on_stop: feedback
on_error: fail
receipts: true
retain: metadata
