name: Windows installer

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install --yes nsis gcc-mingw-w64-x86-64-win32

      - name: Require the tag to be the program's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import workbench; print(workbench.__version__)')"
      - name: Build
        run: python scripts/build_installer.py
      - name: Make a study and models on Linux, for the check
        run: python scripts/check_installer.py --make-files build/files
      - uses: actions/upload-artifact@v5
        with:
          name: installer
          path: dist/*-setup.exe
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v5
        with:
          name: files
          path: build/files
          if-no-files-found: error

  check:
    needs: build
    runs-on: windows-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v5
        with:
          name: installer
          path: dist
      - uses: actions/download-artifact@v5
        with:
          name: files
          path: build/files
      - run: python -m pip install --constraint constraints.txt pillow
      - name: Check
        run: python -X utf8 scripts/check_installer.py --files build/files
      - uses: actions/upload-artifact@v5
        if: always()
        with:
          name: screenshots
          path: build/windows/check/pictures

  release:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: installer
      - name: Attach it to the tag's release, which is made as a draft if there is none
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes ""
          gh release upload "$GITHUB_REF_NAME" ./*-setup.exe --clobber
