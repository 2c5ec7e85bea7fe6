# Turns the boxes that are ticked in the evidence issue into one pull request, and keeps that up to date.
name: Evidence ticks

on:
  issues:
    types: [edited]
  workflow_dispatch:

permissions: {}

jobs:
  propose:
    # Anyone may edit an issue of their own, so only the one that the weekly workflow opened counts.
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.issue.user.login == 'github-actions[bot]' &&
      github.event.sender.type != 'Bot' &&
      contains(github.event.issue.body, '<!-- provenance '))
    # Each run reads every tick, so a newer one may replace one that waits. It never replaces a check.
    concurrency:
      group: provenance-ticks
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # the pull request's branch
      issues: read
      pull-requests: write
    env:
      BRANCH: provenance-ticks
      BASE: ${{ github.event.repository.default_branch }}
    steps:
      - name: Make sure that the editor may push
        env:
          GH_TOKEN: ${{ github.token }}
          SENDER: ${{ github.event.sender.login }}
        run: |
          permission=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$SENDER/permission" --jq .permission)
          if [ "$permission" != admin ] && [ "$permission" != write ]; then
            echo "::error::$SENDER may not push to this repository, so no tick was applied."
            exit 1
          fi
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          ref: ${{ github.event.repository.default_branch }} # as it is now, however long this run has waited
      - uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
        with:
          python-version: "3.11"
      - name: Install provenance
        env:
          SOURCE: ${{ vars.PROVENANCE_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable PROVENANCE_SOURCE}"
      # A passage that is to be quoted is read from the snapshots, since the history holds no page text.
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: state/snapshots
          key: provenance-snapshots-${{ github.run_id }}
          restore-keys: provenance-snapshots-
      - name: Restore the history
        run: provenance history restore
      - name: Find the open pull request
        id: find
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A fork may have a branch of the same name. The present text says who made the earlier ticks.
          found=$(gh pr list --head "$BRANCH" --state open --json number,body,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not)) | first // {}')
          mkdir -p "$RUNNER_TEMP/proposal"
          jq -r '.body // ""' <<< "$found" > "$RUNNER_TEMP/proposal/body.md"
          echo "number=$(jq -r '.number // ""' <<< "$found")" >> "$GITHUB_OUTPUT"
      - name: Apply the ticks
        id: apply
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          code=0
          provenance apply --issue "$GITHUB_REPOSITORY" --proposal "$RUNNER_TEMP/proposal" || code=$?
          # Exit 1 means that some ticks were left out, and the rest applied.
          if [ "$code" -gt 1 ] || [ ! -f "$RUNNER_TEMP/proposal/files" ]; then exit "$code"; fi
          cat "$RUNNER_TEMP/proposal/body.md" >> "$GITHUB_STEP_SUMMARY"
          echo "code=$code" >> "$GITHUB_OUTPUT"
      - name: Keep one pull request
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ steps.find.outputs.number }}
          CODE: ${{ steps.apply.outputs.code }}
          TITLE: Apply the ticked answers to the evidence report
        run: |
          proposal=$RUNNER_TEMP/proposal
          if [ ! -s "$proposal/files" ]; then
            if [ -n "$NUMBER" ]; then
              gh pr close "$NUMBER" --comment "No tick in the issue changes anything now."
              git push origin --delete "$BRANCH"
            fi
            exit "$CODE" # with no pull request to name the ticks that were left out, the run fails and names them
          fi
          git switch -C "$BRANCH"
          git --literal-pathspecs add --pathspec-from-file="$proposal/files" --pathspec-file-nul
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "$TITLE"
          # A push that changes nothing would only make its checks wait for approval again.
          if [ -z "$NUMBER" ] || ! git fetch --depth 1 origin "$BRANCH" || ! git diff --quiet FETCH_HEAD HEAD; then
            git push --force origin "$BRANCH"
          fi
          if [ -n "$NUMBER" ]; then
            gh pr edit "$NUMBER" --body-file "$proposal/body.md"
          elif ! gh pr create --base "$BASE" --head "$BRANCH" --title "$TITLE" --body-file "$proposal/body.md"; then
            echo "::error::No pull request was opened. Is Actions allowed to create one, under Settings, Actions, General?"
            exit 1
          fi
