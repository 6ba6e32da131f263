name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  godot-library:
    strategy:
      matrix:
        # The oldest Linux, so that the library loads on the most systems.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
        working-directory: crates/sdf-godot
    steps:
      - uses: actions/checkout@v4
      - if: runner.os != 'macOS'
        run: cargo build --locked --release
      - name: One library for both of Apple's processors
        if: runner.os == 'macOS'
        run: |
          rustup target add {aarch64,x86_64}-apple-darwin
          cargo build --locked --release --target={aarch64,x86_64}-apple-darwin
          mkdir -p target/release
          lipo -create target/*-apple-darwin/release/libsdf_godot.dylib -output target/release/libsdf_godot.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          if-no-files-found: error
          path: |
            crates/sdf-godot/target/release/libsdf_godot.so
            crates/sdf-godot/target/release/libsdf_godot.dylib
            crates/sdf-godot/target/release/sdf_godot.dll

  godot-add-on:
    needs: godot-library
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          merge-multiple: true
          path: libraries
      - run: crates/sdf-godot/package.sh libraries/*
      - uses: actions/upload-artifact@v4
        with:
          name: godot-add-on
          path: target/godot/*.zip
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes "See docs/changelog.md." target/godot/*.zip
