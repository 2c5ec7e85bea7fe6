# Fails a pull request that adds a dead primary source. Links that were there before are not its fault.
name: Evidence in pull requests

on: pull_request

permissions:
  contents: read

concurrency:
  group: provenance-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # No secret and no token reaches the check, since a fork can change its configuration.
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.11"
      - name: Install provenance
        env:
          SOURCE: ${{ vars.PROVENANCE_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable PROVENANCE_SOURCE}"
      - name: Check the new citations
        env:
          BASE: ${{ github.base_ref }}
        run: provenance check --changed-since "origin/$BASE" --format github --allow-inconclusive
