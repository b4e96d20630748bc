# Builds the app for players, and wheels that programmers can install without a compiler.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=4.4,<5"
      - run: python -m cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error

  app:
    strategy:
      fail-fast: false
      matrix:
        # A Linux app runs on systems no older than the one that built it.
        os: [ubuntu-22.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --prefer-binary ".[app]"
      - run: python app/build.py
      - name: Try it, and pack it with its links and permissions
        working-directory: dist
        env:
          NAME: pyramid-cards-${{ runner.os }}-${{ runner.arch }}
        run: |
          "Pyramid Cards/Pyramid Cards" hint ../seeds/pictures/patience.jpg
          case $RUNNER_OS in
            macOS) ditto -c -k --keepParent "Pyramid Cards.app" "$NAME.zip" ;;
            Windows) 7z a "$NAME.zip" "Pyramid Cards" ;;
            *) tar czf "$NAME.tar.gz" "Pyramid Cards" ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: app-${{ matrix.os }}
          path: dist/pyramid-cards-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [wheels, app]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
