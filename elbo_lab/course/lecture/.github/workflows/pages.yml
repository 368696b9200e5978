# Publishes this course on GitHub Pages at each push. It is linted, but was never run on GitHub.
#
# 1. In the repository's settings, under Pages, choose GitHub Actions as the source.
# 2. Give it ELBO Lab, which is not on PyPI. Either commit its wheel beside course.toml:
#        pip wheel --no-deps --wheel-dir . PATH/TO/YOUR/CLONE
#    or set the repository variable ELBO_LAB_SOURCE to a wheel's https:// address, or to a
#    repository's git+https://HOST/PATH@COMMIT. The variable wins.
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  export:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install ELBO Lab
        env:
          SOURCE: ${{ vars.ELBO_LAB_SOURCE }}
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # torch without CUDA
        # Never by its name alone: whatever has that name on PyPI is someone else's.
        run: |
          set -- ./elbo_lab-*.whl
          case "$SOURCE" in
            https://* | git+https://*) pip install "elbo-lab @ $SOURCE" ;;
            "")
              if [ $# -ne 1 ] || [ ! -f "$1" ]; then
                echo "::error::Commit one wheel of ELBO Lab, or set ELBO_LAB_SOURCE. See the top of pages.yml."
                exit 1
              fi
              pip install "$1" ;;
            *)
              echo "::error::ELBO_LAB_SOURCE must begin with https:// or git+https://."
              exit 1 ;;
          esac
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/elbo-lab
          key: elbo-lab-${{ github.sha }}
          restore-keys: elbo-lab-
      - run: elbo-lab export "$RUNNER_TEMP/site" --course course.toml
        env:
          ELBO_LAB_CACHE: ${{ runner.temp }}/elbo-lab
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: export
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
