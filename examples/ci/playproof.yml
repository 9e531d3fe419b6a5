# Copy this to .github/workflows/ in your game's repository, and fill in URL and REV.
name: Playtests
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  # Playproof's git URL, and the commit to use. They stand here because a pull request from a fork
  # isn't given the repository's variables.
  URL: ""
  REV: ""

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: tool
          key: playproof-${{ matrix.os }}-${{ env.REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${URL:?fill it in at the top of this workflow}" "${REV:?fill it in too}"
          rustup update stable
          cargo install --locked --root tool --git "$URL" --rev "$REV" playproof
      - uses: actions/upload-artifact@v4
        with:
          name: tool-${{ matrix.os }}
          path: tool/bin

  play:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        shard: [1, 2]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tool-${{ matrix.os }}
          path: tool
      # Build your game here.
      - name: Play, and leave the verdict to the merge
        run: |
          chmod +x tool/*
          tool/playproof run tests --shard ${{ matrix.shard }}/2 --build-id ${{ github.sha }} || [ $? -ne 2 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.os }}-${{ matrix.shard }}
          path: playproof-out

  merge:
    needs: play
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: tool-ubuntu-latest
          path: tool
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.os }}-*
          path: playproof-out
      - run: |
          chmod +x tool/*
          tool/playproof merge playproof-out/shard-* --junit playproof-out/junit.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.os }}
          path: playproof-out
