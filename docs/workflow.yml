# Copy to .github/workflows/verify.yml, and set the repository variable VERIFY_URL to the git URL of verify-derivations.
name: verify
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "git+$VERIFY_URL"
        env:
          VERIFY_URL: ${{ vars.VERIFY_URL }}
      - uses: actions/cache@v4
        with:
          path: .verify_cache
          key: verify-${{ github.sha }}
          restore-keys: verify-
      - run: verify check . --html reports/index.html --json reports/results.json --junit reports/junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: verify-reports
          path: reports
