#!/usr/bin/env bash
# Part of the rehearsal: run the command that `grade` advises where nothing confines, from the
# checkout and from a wheel. Buildah stands in for Docker, and ROOT for the Dockerfile's base image.
# Usage: rehearse-container.sh BIN ROOT WORK, with the notebooks in WORK/notebooks.
set -euo pipefail
bin=$1 root=$2 work=$3

export CONTAINERS_STORAGE_CONF=$work/storage.conf
printf '[storage]\ndriver = "overlay"\ngraphroot = "%s"\nrunroot = "%s"\n' \
  "$work/images" "$work/run" > "$CONTAINERS_STORAGE_CONF"
base=$(buildah from scratch)
buildah add --quiet "$base" "$root" /
buildah config --env PATH=/usr/local/bin:/usr/bin:/usr/sbin \
  --env PIP_CERT=/etc/ssl/certs/ca-certificates.crt "$base"
buildah commit --quiet "$base" base > /dev/null
docker() { "$bin/python" scripts/buildah_as_docker.py "$@"; }

"$bin/python" -m pip install --quiet --no-deps --no-index --no-build-isolation \
  --target "$work/installed" .
advise='
import sys
from pathlib import Path
from attention_grader.sandbox.container import container_advice
print(container_advice(sys.argv[1:], [Path(sys.argv[2]), Path(sys.argv[-1]), Path("dist")]))'
check='
import json, sys
scores = {
    name: json.load(open(f"{sys.argv[1]}/{name}/results.json", encoding="utf-8"))["score"]
    for name in ("right", "wrong", "blank", "plotting", "looping", "hungry")
}
print(" ", scores)
sys.exit([*scores.values()] != [6, 5.6, 0, 6, 5.8, 6])'
for source in "$PWD/autograder" "$work/installed"; do
  echo "In the Dockerfile's image, built from $source"
  out=$(mktemp -d -p "$work")/results
  advice=$(PYTHONPATH=$source "$bin/python" -c "$advise" grade "$work/notebooks" --out "$out")
  eval "$(grep '^docker ' <<< "$advice")" > "$work/container.log"
  "$bin/python" -c "$check" "$out"
done

echo "An Otter course with data files and libraries, in that image"
autograder=$work/otter/course/dist/autograder.zip
advice=$("$bin/python" -c '
import sys
from pathlib import Path
from attention_grader.sandbox.container import container_advice
print(container_advice(sys.argv[1:], [*map(Path, sys.argv[2::2])], Path(sys.argv[-1])))' \
  grade "$work/otter/notebooks" --out "$work/otter/results" --autograder "$autograder")
eval "$(grep '^docker ' <<< "$advice")" > "$work/container.log"
grep -q '"score": *4' "$work/otter/results/right/results.json"
grep -q '"score": *3' "$work/otter/results/wrong/results.json"
