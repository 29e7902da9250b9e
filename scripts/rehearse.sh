#!/usr/bin/env bash
# Rehearse Gradescope in a fresh Debian root file system. docs/architecture.md says what it covers.
set -euo pipefail
bin=$(cd "$1" && pwd)

if [ "$EUID" -ne 0 ] || ! hash debootstrap buildah 2> /dev/null; then
  echo "The rehearsal needs root, debootstrap and Buildah: apt-get install debootstrap buildah." >&2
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
# What to put before a command in the root, from outside it.
outside=()

# The mount ends with its namespace, so that removing $work can never reach through it.
inside() {
  "${outside[@]}" unshare --mount sh -c 'mount -t proc proc "$0/proc" && exec "$@"' "$root" \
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

"$bin/python" -m benchmarks.students dist "$work/notebooks"
"$bin/python" - "$work/notebooks" <<'PYTHON'
import sys
from pathlib import Path
from benchmarks.students import read_notebook, save, with_cells
CELLS = {
    "plotting": ["from pylab import *", "shape_elements = int(hist([1] * shape_elements, 1)[0][0])"],
    "looping": ["while True: pass", "def check_future_zero(attention):\n    while True: pass"],
    "hungry": ["hoard = []\nwhile True: hoard.append(np.ones(10**6))"],
}
for name, cells in CELLS.items():
    save(with_cells(read_notebook(Path("dist")), *cells), Path(sys.argv[1], f"{name}.ipynb"))
PYTHON
"$bin/python" -m scripts.rehearsed_course "$work/otter"
unshare --mount bash scripts/rehearse-container.sh "$bin" "$root" "$work"

set_up() {
  rm -rf "$root/autograder" "$root/opt/attention-grader"
  mkdir -p "$root/autograder/source"
  "$bin/python" -m zipfile -e "$1" "$root/autograder/source"
  install -m 755 "$root/autograder/source/run_autograder" "$root/autograder/"
  before=$(megabytes "$root")
  SECONDS=0
  inside bash /autograder/source/setup.sh
  echo "setup.sh took $SECONDS s and installed $(($(megabytes "$root") - before)) MB"
}
set_up dist/autograder.zip

cp tests/sandbox/without_landlock.py "$root/root/"
no_landlock="/opt/attention-grader/bin/python /root/without_landlock.py"

grade() {
  local notebook=$1 expected=$2 wrapper=$3
  rm -rf "$root/autograder/submission" "$root/autograder/results"
  mkdir "$root/autograder/submission" "$root/autograder/results"
  cp "$notebooks/$notebook.ipynb" "$root/autograder/submission/"
  echo '{"users": []}' > "$root/autograder/submission_metadata.json"
  SECONDS=0
  # shellcheck disable=SC2086
  inside $wrapper /autograder/run_autograder
  "$bin/python" - "$root/autograder/results/results.json" "$notebook" "$expected" "$SECONDS" <<'PYTHON'
import json, sys
path, notebook, expected, seconds = sys.argv[1:]
results = json.load(open(path, encoding="utf-8"))
summary = next(test for test in results["tests"] if "summary" in test.get("tags", []))
status = summary["extra_data"]["status"]
print(f"  {notebook}: {results['score']} ({status}) in {seconds} s")
sys.exit((results["score"], status) != (float(expected), "graded"))
PYTHON
}

chapter_3() {
  grade right 6 "$1"
  grade wrong 5.6 "$1"
  grade blank 0 "$1"
  grade plotting 6 "$1"
  grade looping 5.8 "$1"
  grade hungry 6 "$1"
}
otter_course() {
  grade right 4 "$1"
  grade wrong 3 "$1"
}
rehearse() {
  local outside=(bash scripts/small-container.sh) notebooks=$2
  echo "On half a CPU and 768 MB, with this kernel as it is"
  "$1" ""
  echo "Without Landlock"
  "$1" "$no_landlock"
  echo "Without Landlock or chroot"
  "$1" "setpriv --bounding-set -sys_chroot $no_landlock"
}
rehearse chapter_3 "$work/notebooks"

echo "An Otter course with data files and libraries"
set_up "$work/otter/course/dist/autograder.zip"
rehearse otter_course "$work/otter/notebooks"
