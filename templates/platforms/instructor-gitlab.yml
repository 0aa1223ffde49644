# Marks the class. This project holds the keys, so it must stay private.
grade:
  image: python:PYTHON_VERSION
  timeout: 60 minutes
  script:
    - test "$CI_PROJECT_VISIBILITY" = private || { echo "Make this project private."; exit 1; }
    - pip install -r .grader/requirements.txt .grader/*.whl
    - bash grade.sh
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/report.xml
