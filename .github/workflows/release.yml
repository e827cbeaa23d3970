# A tag such as v1.2.0 makes a draft release with every package, a Homebrew formula and a Scoop manifest.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

env:
  RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases
  MAINTAINER: ${{ vars.MAINTAINER }}

jobs:
  build:
    strategy:
      matrix:
        include:
          # The Linux window needs the C library that it was built with, so it is built on Debian 12, whatever the runner has.
          - { runner: ubuntu-latest, container: "buildpack-deps:bookworm", command: make package }
          - { runner: macos-latest, container: "", command: GOFLAGS=-trimpath scripts/package mac }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      # Go asks Git for the commit, and in a container the checkout belongs to another user.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: VERSION="${GITHUB_REF_NAME#v}" ${{ matrix.command }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/mcpdesk*

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: VERSION="${GITHUB_REF_NAME#v}" scripts/package manifests checksums
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
