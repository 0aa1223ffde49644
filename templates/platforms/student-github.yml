# Checks that the answers can be read. It holds no key and gives no marks.
name: Check answers
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "PYTHON_VERSION"
      - run: pip install -r .grader/requirements.txt .grader/*.whl
      - run: grader check answers.txt --github
