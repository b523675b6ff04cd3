# GitHub disables a scheduled workflow after 60 days without activity in a public repository.
# This one has its own file so that pushes are still tested. Enable it again from the Actions tab.
name: Monthly refresh

on:
  schedule:
    - cron: "17 6 10 * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: monthly

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        run: make .venv/runtime

      # The guard against lost months and changes.csv compare with these. They are an artifact
      # because a cache is dropped after a week without use.
      - name: Restore the last run's downloads and results
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          runs=$(gh run list --workflow monthly.yml --branch "$GITHUB_REF_NAME" --status completed \
            --json databaseId --jq '.[].databaseId')
          for run in $runs; do
            if gh run download "$run" --name kept; then
              tar -xzf kept.tar.gz
              exit 0
            fi
          done
          echo "::notice::No earlier run was kept, so there is nothing to compare with."

      - name: Reach the Met Office and fetch the latest months
        run: make run ARGS='download --force'
      - name: Write the report
        run: make run
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            results/report.*
            results/tables
            results/changes.csv
            results/provenance.json

      - name: Pack the downloads and results for the next run
        id: pack
        if: ${{ !cancelled() && hashFiles('downloads/**') != '' }}
        run: tar -czf kept.tar.gz --exclude results/published downloads results
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.pack.outcome == 'success' }}
        with:
          name: kept
          path: kept.tar.gz
          retention-days: 90

      - name: Check the fitted rates
        run: make check
