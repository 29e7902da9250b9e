#!/usr/bin/env bash
# Rehearse Gradescope in a fresh Debian root file system. docs/gradescope.md says what this covers.
set -euo pipefail
bin=$(cd "$1" && pwd)

if [ "$EUID" -ne 0 ] || ! command -v debootstrap > /dev/null; then
  echo "The rehearsal needs root and debootstrap: apt-get install debootstrap, then run it as root." >&2
  exit 1
fi
if [ ! -f dist/autograder.zip ]; then
  echo "There is no dist/autograder.zip to rehearse. Run make dist first." >&2
  exit 1
fi
python_home=$("$(sh scripts/find-python.sh 3.10)" -c 'import sys; print(sys.base_prefix)')
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

# The mount ends with its namespace, so that removing $work can never reach through it.
inside() {
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && exec "$@"' "$root" \
    chroot "$root" env -u PIP_FIND_LINKS PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$@"
}
megabytes() { du -sxm "$1" | cut -f1; }

echo "Making a root file system with Python 3.10"
debootstrap --variant=minbase --include=libssl3,libffi8,libsqlite3-0,libseccomp2,libexpat1 \
  bookworm "$root" > "$work/debootstrap.log"
if [ "$python_home" = /usr ]; then
  cp -a /usr/bin/python3.10 "$root/usr/bin/"
  cp -a /usr/lib/python3.10 "$root/usr/lib/"
  cp -a --parents /usr/share/python-wheels "$root"
else
  tar -C "$python_home" --exclude=site-packages --exclude=test -c . | tar -C "$root/usr/local" -x
fi
inside sh -c 'ldconfig && ln -sf "$(command -v python3.10)" /usr/bin/python3'
# This machine's way to the package index.
cp -L --parents /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt "$root"

mkdir -p "$root/autograder/source"
"$bin/python" -m zipfile -e dist/autograder.zip "$root/autograder/source"
install -m 755 "$root/autograder/source/run_autograder" "$root/autograder/"
before=$(megabytes "$root")
SECONDS=0
inside bash /autograder/source/setup.sh
echo "setup.sh took $SECONDS s and installed $(($(megabytes "$root") - before)) MB"

"$bin/python" -m benchmarks.students dist "$work/notebooks"
cp tests/sandbox/without_landlock.py "$root/root/"
no_landlock="/opt/attention-grader/bin/python /root/without_landlock.py"

grade() {
  local notebook=$1 expected=$2 wrapper=$3
  rm -rf "$root/autograder/submission" "$root/autograder/results"
  mkdir "$root/autograder/submission" "$root/autograder/results"
  cp "$work/notebooks/$notebook.ipynb" "$root/autograder/submission/"
  echo '{"users": []}' > "$root/autograder/submission_metadata.json"
  # shellcheck disable=SC2086
  inside $wrapper /autograder/run_autograder
  "$bin/python" - "$root/autograder/results/results.json" "$notebook" "$expected" <<'PYTHON'
import json, sys
path, notebook, expected = sys.argv[1:]
results = json.load(open(path, encoding="utf-8"))
summary = next(test for test in results["tests"] if "summary" in test.get("tags", []))
status = summary["extra_data"]["status"]
print(f"  {notebook}: {results['score']} ({status})")
sys.exit((results["score"], status) != (float(expected), "graded"))
PYTHON
}

rehearse() {
  echo "$1"
  grade right 6 "$2"
  grade wrong 5.6 "$2"
  grade blank 0 "$2"
}
rehearse "With this kernel as it is" ""
rehearse "Without Landlock" "$no_landlock"
rehearse "Without Landlock or chroot" "setpriv --bounding-set -sys_chroot $no_landlock"
