# Set the repository variable WITNESS_REPOSITORY to where Witness lives on GitHub, as OWNER/NAME.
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
      - if: vars.WITNESS_REPOSITORY == ''
        run: echo "::error::Set the repository variable WITNESS_REPOSITORY" && exit 1
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.WITNESS_REPOSITORY }}
          path: .witness
      - uses: ./.witness
        with:
          blender: ${{ matrix.blender }}
          commands: |
            check-addon
            run
            falsify
