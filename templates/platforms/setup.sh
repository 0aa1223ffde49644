#!/usr/bin/env bash
# Runs once, when Gradescope builds the image. Its own python3 is too old for the grader and
# must stay as it is, so uv brings another.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! command -v uv >/dev/null; then
  apt-get update
  apt-get install -y python3-pip
  python3 -m pip install --target "$root/uv" uv
  PATH="$root/uv/bin:$PATH"
fi
cd "$root/source"
uv venv --python "$(cat python-version)" "$root/venv"
uv pip install --python "$root/venv" --compile-bytecode -r requirements.txt ./*.whl
