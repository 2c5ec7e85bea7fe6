# Checks every citation, and keeps one issue up to date. What is ticked there is proposed by provenance-ticks.yml.
# On a push to the default branch it checks only what is pending, so that a source is kept on the day that it is cited.
name: Weekly evidence check

on:
  schedule:
    - cron: "17 3 * * 1"
    # A cache that goes unused for seven days is evicted, so midweek it is only touched.
    - cron: "17 3 * * 4"
  push:
    branches-ignore: [provenance-history, provenance-snapshots, provenance-ticks]
  workflow_dispatch:

permissions: {}

# Only one run can wait in a group. Pushes wait in one of their own, so that none takes the place of a full check.
concurrency:
  group: provenance-weekly-${{ github.event_name == 'push' && github.ref || 'full' }}
  cancel-in-progress: false

jobs:
  keep-snapshots:
    if: github.event.schedule == '17 3 * * 4'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}
          restore-keys: provenance-snapshots-

  check:
    if: >-
      github.event.schedule != '17 3 * * 4' &&
      (github.event_name != 'push' || github.ref_name == github.event.repository.default_branch)
    # One job at a time restores and saves the history.
    concurrency:
      group: provenance-history
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write # the branches of history and snapshots
      issues: write
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.11"
      - name: Install provenance
        env:
          SOURCE: ${{ vars.PROVENANCE_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable PROVENANCE_SOURCE}"
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}
          restore-keys: provenance-snapshots-
      - name: Restore the history
        env:
          PROVENANCE_SNAPSHOT_STORE: ${{ secrets.PROVENANCE_SNAPSHOT_STORE }}
        run: provenance history restore # a store that cannot be reached is only a warning here, and fails the save
      - name: Check
        id: check
        env:
          PENDING: ${{ github.event_name == 'push' && 'yes' || '' }}
          GITHUB_TOKEN: ${{ github.token }}
          WAYBACK_KEYS: ${{ secrets.WAYBACK_KEYS }} # only for save_to_wayback
        run: |
          code=0
          provenance check ${PENDING:+--pending} --thorough --format github --allow-inconclusive || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
      - name: Deliver the digest
        if: github.event_name != 'push'
        env:
          PROVENANCE_SNAPSHOT_STORE: ${{ secrets.PROVENANCE_SNAPSHOT_STORE }} # only to tell whether there is a store
          GITHUB_TOKEN: ${{ github.token }}
          PROVENANCE_NOTIFY: ${{ secrets.PROVENANCE_NOTIFY }}
        run: provenance report --send --issue "$GITHUB_REPOSITORY"
      - name: Save the history
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        env:
          PROVENANCE_SNAPSHOT_STORE: ${{ secrets.PROVENANCE_SNAPSHOT_STORE }}
          PENDING: ${{ github.event_name == 'push' && 'yes' || '' }}
        run: |
          [ -n "$PENDING" ] || provenance prune || true # it declines while a record is unreadable
          provenance history save
      - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        with:
          name: evidence-report
          path: reports/
      - name: Fail on a dead primary source or an unreadable record
        env:
          CODE: ${{ steps.check.outputs.code }}
        run: exit "$CODE"
