# This runs contributors' scripts, so it has no secrets, a read-only token and no shared cache.
name: Pull request

on: pull_request

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # The checkout is a merge into today's base branch. The event's base commit may be older, and
  # the changes that others made since would count as this pull request's.
  BASE: HEAD^1

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.12"
      - run: pip install -e .
      - run: kb lint

  prove:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install -e . uv
      - name: Repeat the recorded outcomes of the changed entries
        # A contributor with one Python has no outcomes from the matrix, which is no fault.
        run: |
          kb verify --changed --base "$BASE" --check --json > "$RUNNER_TEMP/rerun.json" || [ $? = 1 ]
          jq -e 'map(select(.differs // "" | startswith("recorded:"))) | debug | length == 0' \
            "$RUNNER_TEMP/rerun.json"
      - name: Prove the changed entries without their recorded outcomes
        run: |
          git diff -z --name-only "$BASE" -- '*.outcomes.json' | xargs -0 rm -f
          kb verify --changed --base "$BASE" | tee "$RUNNER_TEMP/proof.txt"
          sed 's/^/    /' "$RUNNER_TEMP/proof.txt" >> "$GITHUB_STEP_SUMMARY"

  accuracy:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.12"
      - run: pip install -e .
      - name: Measure the base, with its own code and entries
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          cd "$RUNNER_TEMP/base" && python -m kb eval --json > "$RUNNER_TEMP/before.json"
      - name: Show the change in accuracy
        run: kb eval --compare "$RUNNER_TEMP/before.json" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
