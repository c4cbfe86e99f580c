# Copy this to .github/workflows/extraction.yml, and name your extractor and corpora below.
name: Extraction

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    env:
      EXTRACTOR: python:my_package:extract
      # Downloaded corpora, installed extractors and labelled gold, outside the checkout.
      PITHBENCH_CACHE: /tmp/pithbench-cache
    defaults:
      run:
        # Naming the shell turns on pipefail, without which `tee` would hide a failed gate.
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.PITHBENCH_CACHE }}
          key: pithbench-${{ hashFiles('requirements-gate.txt', 'baseline/manifest.json') }}
          restore-keys: pithbench-
      - name: Install your package and pithbench
        run: pip install . -r requirements-gate.txt
      - name: Run
        run: pithbench run fixtures cases -e "$EXTRACTOR" --out runs/new
      # Saved before the gate, so that a build which fails it still fills the cache.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ${{ env.PITHBENCH_CACHE }}
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Compare with the baseline
        run: pithbench compare baseline runs/new --shared-pages --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
