name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CLUSTERLESSON_DATA: ${{ github.workspace }}/build/data

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # The platform and Python that produced the stored outputs.
      REFERENCE: ${{ matrix.os == 'ubuntu-latest' && matrix.python == '3.11' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install -c constraints.txt -e ".[test,embed]"
      - uses: actions/cache@v4
        with:
          path: build/data
          key: data-${{ hashFiles('clusterlesson/datasets/_files.py', 'clusterlesson/datasets/_model.py') }}
          enableCrossOsArchive: true
      - run: clusterlesson fetch --model
      - run: clusterlesson doctor
      - if: env.REFERENCE != 'true'
        run: python -m pytest -m "windows or not (slow or release)"
      - if: env.REFERENCE == 'true'
        run: make test test-more ARGS=--strict-outputs
