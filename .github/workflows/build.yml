# Tests every change on Linux, macOS and Windows. A tag such as v0.2.0 also drafts a release with an
# archive for each.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --locked --workspace --no-fail-fast

  archive:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs at least the glibc that it was built against.
          - os: ubuntu-22.04
          - os: macos-latest
          # With the C runtime inside, it needs no Visual C++ package.
          - os: windows-latest
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/release
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}
      - name: Check that the program has the tag's version and the page, and plays a game
        run: |
          test "$(target/release/benben --version)" = "benben ${GITHUB_REF_NAME#v}"
          target/release/benben web --export "$RUNNER_TEMP/page"
          target/release/benben demo --bot easy
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  release:
    needs: [test, archive]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
