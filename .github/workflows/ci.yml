name: CI

on:
  push:
  pull_request:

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
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

  rates:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v5
        with:
          path: downloads
          key: downloads-${{ hashFiles('results/published/values_sha256.json', 'config/stations.tsv') }}
      - name: Install
        run: make .venv/runtime
      - name: Reach the Met Office, unless its files are cached
        run: make run ARGS=download
      - name: Check the fitted rates
        run: make check
