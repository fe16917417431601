name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, since the real executable in the tests is Debian's own build.
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        blender: ["4.5", "5.2"]
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          blender: ${{ matrix.blender }}
          commands: |
            run light-link-studio
            check-addon .
