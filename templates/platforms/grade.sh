#!/usr/bin/env bash
# Clones each repository in repositories.txt and marks it, with whatever is in submissions/.
# Nothing from a student's repository is run. Options go to `grader grade`.
set -euo pipefail
cd "$(dirname "$0")"
export GIT_TERMINAL_PROMPT=0
server="${GITHUB_SERVER_URL:-${CI_SERVER_URL:-https://github.com}}"
# The token goes only to the server that runs this job, and never onto a command line.
# shellcheck disable=SC2016
helper='!f() { echo username=oauth2; echo "password=$STUDENT_REPOS_TOKEN"; }; f'

rm -rf clones
mkdir -p clones submissions results
status=0
while read -r folder address _; do
  folder="${folder#$'\xef\xbb\xbf'}" # a byte-order mark
  [[ -z "$address" || "$folder" == \#* || "$address" == \#* ]] && continue
  if ! git -c "credential.$server.helper=$helper" clone --quiet --depth 1 \
    --config core.symlinks=false -- "$address" "clones/${folder//\//_}" </dev/null; then
    echo "Could not clone the repository of $folder, who is therefore not marked from it." >&2
    status=1
  fi
done < <(tr -d '\r' <repositories.txt && echo)

grader grade quiz clones submissions --out results --junit results/report.xml "$@"
exit "$status"
