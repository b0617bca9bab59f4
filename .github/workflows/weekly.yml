# A failure here means that a new release changed an error or broke a fix: update that entry.
name: Newest releases

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  prove:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}/4
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: "3.13"
      - name: Install the sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install -e . uv
      - name: Install the newest releases, apart from knownfix
        # No torchvision: the newest era has none, so there is no record to compare with.
        run: |
          python -m venv "$RUNNER_TEMP/newest"
          uv pip install --python "$RUNNER_TEMP/newest" --torch-backend cpu \
            torch transformers accelerate diffusers datasets peft trl lightning \
            scipy scikit-learn sentencepiece
      - name: Hold every entry to its newest record
        run: |
          kb verify --check --python "$RUNNER_TEMP/newest" --shard "$SHARD" \
            | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
