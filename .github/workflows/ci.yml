name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 6 10 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

  refresh:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Fetch the latest months and write the report
        run: make run ARGS='--forcerun download'
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            results/report.*
            results/tables
            results/provenance.json
      - name: Check the fitted rates
        run: make check
