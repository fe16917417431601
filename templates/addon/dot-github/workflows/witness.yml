name: Witness

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        blender: ["4.2", "4.5", "5.2"]
    steps:
      - uses: actions/checkout@v6
      - uses: <owner>/<name>@<ref>
        with:
          blender: ${{ matrix.blender }}
          commands: |
            check-addon --operators --platform
            run
            falsify
