name: Packages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packages:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library as new as its builder's, so Linux builds on an old one.
          - { system: linux, runner: ubuntu-latest, container: "python:3.14-bookworm" }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version-file: .python-version
      - run: python -m pip install uv
      - name: Build and smoke-test the packages
        run: packaging/build
      - uses: actions/upload-artifact@v7
        with:
          name: mlegui-${{ matrix.system }}
          path: |
            dist/*.deb
            dist/*.tar.xz
            dist/*.exe
            dist/*.dmg
          if-no-files-found: error
      - name: Run the tests
        if: ${{ !cancelled() }}
        run: packaging/run --locked pytest

  checks:
    name: Tests, wheel and linters on the latest Python
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: .ci/run
        env:
          UV_PYTHON: "3.15"
