name: orunmila
description: Check a pull request's title, description and commit messages against its diff and its test runs.
branding:
  icon: check-square
  color: purple

inputs:
  junit:
    description: Globs of JUnit XML reports from this job, one a line. A test claim that they contradict fails.
    default: ""
  transcript:
    description: An agent's transcript, such as the execution file of the Claude Code action.
    default: ""
  preset:
    description: default, advisory (nothing fails) or strict (every warning fails). Overrides the policy's own.
    default: ""
  policy:
    description: The policy's path in the base branch, if not .orunmila/policy.yaml, or a path outside the checkout.
    default: ""
  only-agents:
    description: Skip pull requests that show no sign of an agent.
    default: "false"
  sarif:
    description: Also write SARIF to this path.
    default: ""
  artifact:
    description: The name of the uploaded HTML report, without .html. Empty uploads nothing.
    default: orunmila-report
  binary:
    description: The path of an orunmila program to use. By default it is built from this action's source, and cached.
    default: ""
  token:
    description: Reads a pull request's waivers when a merge group or a push is judged. It needs only `pull-requests` to be `read`.
    default: ${{ github.token }}

outputs:
  gate:
    description: pass, fail, skipped, or error if it could not judge.
    value: ${{ steps.judge.outputs.gate }}
  errors:
    description: How many findings are errors.
    value: ${{ steps.judge.outputs.errors }}
  warnings:
    description: How many findings are warnings.
    value: ${{ steps.judge.outputs.warnings }}
  notes:
    description: How many findings are notes.
    value: ${{ steps.judge.outputs.notes }}
  verified:
    description: How many claims were verified.
    value: ${{ steps.judge.outputs.verified }}
  html-report:
    description: The path of the HTML report.
    value: ${{ steps.judge.outputs.html-report }}
  json-report:
    description: The path of the JSON report.
    value: ${{ steps.judge.outputs.json-report }}
  sarif-report:
    description: The path of the SARIF report, if one was asked for.
    value: ${{ steps.judge.outputs.sarif-report }}
  report-url:
    description: The address of the uploaded HTML report.
    value: ${{ steps.upload.outputs.artifact-url }}

runs:
  using: composite
  steps:
    # hashFiles and setup-go's cache see only the workspace, so the key is computed here.
    - id: source
      name: Identify the source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find go.mod go.sum cmd internal gitint capture reconcile policy report -name testdata -prune -o -type f -print0 |
          LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        program=orunmila
        if [ "$RUNNER_OS" = Windows ]; then program=orunmila.exe; fi
        echo "key=orunmila-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"
        echo "program=$RUNNER_TEMP/orunmila-bin/$program" >>"$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.program }}

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build orunmila
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PROGRAM: ${{ steps.source.outputs.program }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        GOWORK=off GOFLAGS='' GOOS='' GOARCH='' CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$PROGRAM" ./cmd/orunmila

    # Saved now, since the cache action saves nothing for a job that fails.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.program }}

    - id: judge
      name: Judge the claims
      shell: bash
      env:
        PROGRAM: ${{ inputs.binary || steps.source.outputs.program }}
        ORUNMILA_JUNIT: ${{ inputs.junit }}
        ORUNMILA_TRANSCRIPT: ${{ inputs.transcript }}
        ORUNMILA_PRESET: ${{ inputs.preset }}
        ORUNMILA_POLICY: ${{ inputs.policy }}
        ORUNMILA_ONLY_AGENTS: ${{ inputs.only-agents }}
        ORUNMILA_SARIF: ${{ inputs.sarif }}
        ORUNMILA_ARTIFACT: ${{ inputs.artifact }}
        ORUNMILA_TOKEN: ${{ inputs.token }}
      run: |
        status=0
        "$PROGRAM" action || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"

    - id: upload
      if: inputs.artifact != '' && steps.judge.outputs.html-report != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}.html
        path: ${{ steps.judge.outputs.html-report }}
        archive: false
        overwrite: true

    - name: Give the verdict
      shell: bash
      env:
        STATUS: ${{ steps.judge.outputs.status }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: |
        if [ -n "$REPORT_URL" ]; then echo "[Open the full report]($REPORT_URL)" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$STATUS"
