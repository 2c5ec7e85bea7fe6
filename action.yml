name: provenance
description: Fails on a dead source in documents, bibliographies or event records, and on no other finding unless you name it.

inputs:
  changed-since:
    description: Check only citations that are new since this git ref. Needs a checkout with fetch-depth 0.
    default: ""
  paths:
    description: Files or folders, one a line. Without any, the configured records, or else the whole repository.
    default: ""
  config:
    description: The configuration, if not config/provenance.toml.
    default: ""
  fail-on:
    description: Codes of findings whose warnings fail the check too, such as "retracted, withdrawn".
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      id: python
      with:
        python-version: "3.11"
        update-environment: false
    # That Python is kept out of the job's environment, so our own steps have to say where its libraries are.
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/provenance"
        "$RUNNER_TEMP/provenance/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SINCE: ${{ inputs.changed-since }}
        CONFIG: ${{ inputs.config }}
        FAIL_ON: ${{ inputs.fail-on }}
        PATHS: ${{ inputs.paths }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        arguments=(--format github --allow-inconclusive)
        if [ -n "$SINCE" ]; then arguments+=(--changed-since "$SINCE"); fi
        if [ -n "$CONFIG" ]; then arguments+=(--config "$CONFIG"); fi
        if [ -n "$FAIL_ON" ]; then arguments+=(--fail-on "$FAIL_ON"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        # In a container the variable has the path inside it, and `runner.temp` the host's.
        "$RUNNER_TEMP/provenance/bin/provenance" check "${arguments[@]}"
