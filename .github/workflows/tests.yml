# The README's test command, on each system. actionlint accepts this file, but it has not run on GitHub yet.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # These runners have no GPU, and Windows alone has no OpenGL 3.3 in software. Mesa goes beside python.exe.
      - if: runner.os == 'Windows'
        uses: f3d-app/install-mesa-windows-action@v1
        with:
          path: ${{ env.pythonLocation }}
      - run: python3 quickstart.py test
        env:
          CI: "" # With it set, a test whose optional tool is missing fails. .ci/run installs them all, on Debian.
