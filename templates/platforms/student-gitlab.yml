# Checks that the answers can be read. It holds no key and gives no marks.
check:
  image: python:PYTHON_VERSION
  timeout: 10 minutes
  script:
    - pip install -r .grader/requirements.txt .grader/*.whl
    - grader check answers.txt --junit report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
