# Runs every check, and publishes the site from main once they pass.
# The repository needs Settings → Pages → Source set to "GitHub Actions".
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions: {}

# A newer push ends the checks of a pull request, but never a deployment.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      CARGO_INCREMENTAL: "0"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Keep the tools and the built dependencies
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/skewlab
            ~/.cargo/registry
            ~/.npm
            target
          key: ${{ runner.os }}-${{ hashFiles('tools/setup.sh') }}-${{ hashFiles('Cargo.lock', 'package-lock.json') }}
          restore-keys: ${{ runner.os }}-${{ hashFiles('tools/setup.sh') }}-

      - run: ./dev test

      - name: Keep the screenshots of failed tests
        if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: test-results
          path: test-results
          if-no-files-found: ignore

      - name: Unpack the site, with the single file beside it
        run: |
          ./dev package
          unzip -q packages/skewlab-*-site.zip -d packages
          cp packages/skewlab-*.html packages/skewlab/skewlab.html

      - if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v4
        with:
          path: packages/skewlab

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
