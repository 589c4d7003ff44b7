# Each step that does any work is a script in release/, so that it can be run without GitHub.
name: release
on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: '1.95'
    steps:
      # On Windows git would give the scripts, and the text that is built into the binary, other line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: '3.13' }
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: release/wheel dist
      - run: python release/pack.py binaries dist/*.whl
      - run: release/verify dist
      - uses: actions/upload-artifact@v7
        with: { name: 'platform-${{ matrix.runner }}', path: dist, if-no-files-found: error }

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: '3.13' }
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - uses: actions/download-artifact@v8
        with: { pattern: platform-*, path: dist, merge-multiple: true }
      - run: release/assemble dist "${GITHUB_REF_NAME#v}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with: { name: release, path: dist, if-no-files-found: error }
      # The action is tried as a user calls it, before anything is public.
      - id: pin
        run: |
          echo "version=${GITHUB_REF_NAME#v}" >>"$GITHUB_OUTPUT"
          echo "sha256=$(grep linux-x64.tar.gz dist/SHA256SUMS | cut -d ' ' -f 1)" >>"$GITHUB_OUTPUT"
      - uses: ./
        with:
          version: ${{ steps.pin.outputs.version }}
          sha256: ${{ steps.pin.outputs.sha256 }}
          url: file://${{ github.workspace }}/dist
      - run: vocable --version

  # Only this job may write, and it runs no code of the project or of its dependencies.
  publish:
    needs: assemble
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { name: release, path: dist }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "$GITHUB_REF_NAME" --notes 'CHANGELOG.md says what is new.'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
