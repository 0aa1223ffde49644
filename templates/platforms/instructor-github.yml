# Marks the class. This repository holds the keys, so it must stay private.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - name: Refuse to run unless private
        # An internal repository also counts as `private`, though every member can read it.
        if: ${{ github.event.repository.visibility != 'private' }}
        run: |
          echo "::error::This repository holds the keys. Make it private."
          exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "PYTHON_VERSION"
      - run: pip install -r .grader/requirements.txt .grader/*.whl
      - run: bash grade.sh --github
        env:
          STUDENT_REPOS_TOKEN: ${{ secrets.STUDENT_REPOS_TOKEN }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
