# Builds the wheels, tests each on its own system, and for a tag attaches them to a release.
# To publish to PyPI too, name this workflow and the environment `pypi` as the project's trusted
# publisher there, and set the repository's variable PUBLISH_TO_PYPI to `true`.
name: release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python tools/linked_readme.py "$GITHUB_REPOSITORY" "$GITHUB_SHA"
      - run: python tools/do.py wheels
      - run: .venv/bin/maturin sdist --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: python tools/do.py test-wheel

  attach:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    if: github.ref_type == 'tag' && vars.PUBLISH_TO_PYPI == 'true'
    needs: test
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
