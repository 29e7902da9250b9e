#!/usr/bin/env bash
# Part of the rehearsal: run the command that `grade` advises where nothing confines, from the
# checkout and from a wheel. Podman stands in for Docker, and ROOT for the Dockerfile's base image.
# Usage: rehearse-container.sh BIN ROOT WORK, with the notebooks in WORK/notebooks.
set -euo pipefail
bin=$1 root=$2 work=$3

mkdir "$work/bin"
cat > "$work/bin/docker" <<SH
#!/bin/sh
action=\$1
shift
case \$action in
  build) set -- --quiet --layers --pull=never --from base --isolation chroot --network host "\$@" ;;
  run) set -- --cgroups disabled --ulimit host "\$@" ;;
esac
exec podman --root "$work/images" --runroot "$work/run" --storage-driver vfs "\$action" "\$@"
SH
chmod +x "$work/bin/docker"
export PATH=$work/bin:$PATH
tar -C "$root" -c . | docker import --quiet --change "ENV PATH=/usr/local/bin:/usr/bin:/bin" \
  --change "ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt" - base > /dev/null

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
  sh -c "$(grep '^docker ' <<< "$advice")" > "$work/container.log"
  "$bin/python" -c "$check" "$out"
done
