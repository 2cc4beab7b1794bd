# Copy this to .github/workflows/certify.yml, in a project with scenarios/, gate.yaml and statewitness.yaml.
name: Certify the agent

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  certify:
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

      # Any status but 0 fails the job, "not enough evidence" included.
      - name: Certify
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: statewitness certify --agent-version "$GITHUB_SHA" --out runs/ci

      - name: Show the certificate
        if: ${{ !cancelled() && hashFiles('runs/ci/certificate.md') != '' }}
        run: cat runs/ci/certificate.md >> "$GITHUB_STEP_SUMMARY"

      # Not the whole folder: trials.jsonl and cases/ spell out the holdout scenarios.
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: certificate
          if-no-files-found: ignore
          path: |
            runs/ci/certificate.json
            runs/ci/certificate.md
            runs/ci/junit.xml
            runs/ci/report.html
