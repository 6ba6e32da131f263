name: Test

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
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - run: cargo xtask generate --check
      - name: The same baked bytes and hashes as everywhere else
        run: |
          cargo run --locked --release --example outcomes >outcomes.txt
          cat fixtures/{meshes,scenes,stored}/hashes.txt | diff - outcomes.txt
