# Copy this to .github/workflows/agent.yml, in a project with scenarios/, gate.yaml and statewitness.yaml.
name: Test the agent

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch: # certifies a release

permissions:
  contents: read

env:
  TRIALS: 10 # of each scenario. An inconclusive gate says how many more it needs.
  MAX_COST: 20 # of one job. Models need prices in statewitness.yaml, and an agent's own calls are not seen.

jobs:
  gate:
    if: github.event_name != 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the agent's requirements, statewitness among them
        run: pip install -r requirements.txt

      # The reader that statewitness.yaml names is examined once. This keeps its result.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/statewitness/examinations
          key: reader-${{ hashFiles('statewitness.yaml', 'requirements.txt') }}

      # The latest good run of the main branch, if there is one. Any pull request can read it.
      - uses: actions/cache/restore@v4
        with:
          path: runs/baseline
          key: baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: baseline-

      # If gate.yaml has a threshold or a known failure under faults, write `sweep --cover` for `run`.
      # Status 3 means that trials errored or the budget ran out, which the gate then reports.
      - name: Play the scenarios
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          statewitness run scenarios -k "$TRIALS" --max-cost "$MAX_COST" \
            --agent-version "$GITHUB_SHA" --out runs/ci || [ $? -eq 3 ]

      # Status 4, Waived, lets this job succeed. Blocked (1) and Inconclusive (3) do not.
      - name: Gate
        id: gate
        run: |
          status=0
          statewitness gate runs/ci --config gate.yaml --previous runs/baseline \
            --markdown results/summary.md --junit results/junit.xml --html results/report.html || status=$?
          echo "status=$status" >> "$GITHUB_OUTPUT"
          [ "$status" -eq 0 ] || [ "$status" -eq 4 ]

      - name: Show what changed
        if: ${{ !cancelled() && hashFiles('results/summary.md') != '' }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"

      # A scheduled run is always of the main branch.
      - name: Make this run the baseline
        id: baseline
        if: ${{ github.event_name == 'schedule' && steps.gate.outputs.status == '0' }}
        run: |
          rm -rf runs/baseline
          cp -r runs/ci runs/baseline
      - uses: actions/cache/save@v4
        if: ${{ steps.baseline.outcome == 'success' }}
        with:
          path: runs/baseline
          key: baseline-${{ github.run_id }}-${{ github.run_attempt }}

      # Not the run folder: its trials.jsonl spells out the holdout scenarios.
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          if-no-files-found: ignore

  release:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the agent's requirements, statewitness among them
        run: pip install -r requirements.txt
      - uses: actions/cache@v4
        with:
          path: ~/.cache/statewitness/examinations
          key: reader-${{ hashFiles('statewitness.yaml', 'requirements.txt') }}

      # Only Certified lets this job succeed.
      - name: Certify
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: statewitness certify --max-cost "$MAX_COST" --agent-version "$GITHUB_SHA" --out runs/release

      - name: Show the certificate
        if: ${{ !cancelled() && hashFiles('runs/release/certificate.md') != '' }}
        run: cat runs/release/certificate.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: certificate
          if-no-files-found: ignore
          path: |
            runs/release/certificate.json
            runs/release/certificate.md
            runs/release/junit.xml
            runs/release/report.html
