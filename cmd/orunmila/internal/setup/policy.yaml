# What orunmila holds agents' work to. Every key is optional; orunmila's docs/policy.md lists them.

# default: a claim that the record contradicts fails. advisory: nothing fails. strict: every warning fails.
preset: default

# Commits of agent work carry a receipt of the checks that ran, so that CI can judge claims about tests.
receipts: true

# Agent-written code needs a passing run of these kinds, claimed or not.
# require: [test]

# This project's own commands, where orunmila cannot tell what they check.
# checks: {test: ["just ci"]}
