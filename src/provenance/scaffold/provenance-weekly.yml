# Checks every citation, keeps one issue up to date, and keeps one pull request of routine dates.
name: Weekly evidence check

on:
  schedule:
    - cron: "17 3 * * 1"
    # A cache that goes unused for seven days is evicted, so midweek it is only touched.
    - cron: "17 3 * * 4"
  workflow_dispatch:

permissions: {}

concurrency:
  group: provenance-weekly
  cancel-in-progress: false

jobs:
  keep-snapshots:
    if: github.event.schedule == '17 3 * * 4'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache/restore@v5
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}
          restore-keys: provenance-snapshots-

  check:
    if: github.event.schedule != '17 3 * * 4'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write # the history branch and the branch of dates
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install provenance
        env:
          SOURCE: ${{ vars.PROVENANCE_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable PROVENANCE_SOURCE}"
      - name: Restore the history
        run: provenance history restore
      - uses: actions/cache/restore@v5
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}
          restore-keys: provenance-snapshots-
      - name: Check
        id: check
        env:
          GITHUB_TOKEN: ${{ github.token }}
          WAYBACK_KEYS: ${{ secrets.WAYBACK_KEYS }} # only for save_to_wayback
        run: |
          code=0
          provenance check --thorough --format github --allow-inconclusive || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
      - name: Deliver the digest
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PROVENANCE_NOTIFY: ${{ secrets.PROVENANCE_NOTIFY }}
        run: provenance report --send --issue "$GITHUB_REPOSITORY"
      - name: Save the history
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        run: |
          provenance prune || true # it declines while a record is unreadable
          provenance history save
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.check.outcome == 'success' }}
        with:
          name: evidence-report
          path: reports/
      - name: Propose the routine dates
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: provenance-dates
        run: |
          provenance apply
          git diff --quiet && exit 0
          git switch -C "$BRANCH"
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --all --message "Refresh accessed_at for sources that read cleanly"
          git push --force origin "$BRANCH"
          if [ -z "$(gh pr list --head "$BRANCH" --json isCrossRepository --jq '.[] | select(.isCrossRepository | not)')" ]; then
            gh pr create --head "$BRANCH" --title "Refresh accessed_at" \
              --body "These sources were read with no warning. Only their accessed_at dates change."
          fi
      - name: Fail on a dead primary source or an unreadable record
        env:
          CODE: ${{ steps.check.outputs.code }}
        run: exit "$CODE"
