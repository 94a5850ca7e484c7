# A tag such as v0.1.0 makes a release and publishes the playground. Started by hand, this only
# builds and tests. The repository's Pages must have Actions as their source, and its environment
# `github-pages` must admit those tags.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: stable

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A system has the name that VS Code gives it.
        include:
          - { system: linux-x64, runner: ubuntu-latest }
          - { system: darwin-arm64, runner: macos-latest }
          - { system: win32-x64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo test --locked --profile dev
      - run: .ci/wheel
      - name: Check that the tag is the command's version
        if: github.event_name == 'push'
        run: test "$(target/wheel/fourport --version)" = "fourport ${GITHUB_REF_NAME#v}"
      - run: .ci/archive target/wheel/fourport "$SYSTEM"
      - run: editors/vscode/build target/wheel/fourport "$SYSTEM"
      - run: cp target/vscode/*.vsix target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.system }}
          path: target/dist
          if-no-files-found: error

  playground:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update --target wasm32-unknown-unknown
      - run: playground/build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: playground/dist

  # The two jobs that may write run none of the project's code.
  release:
    if: github.event_name == 'push'
    needs: [build, playground]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
