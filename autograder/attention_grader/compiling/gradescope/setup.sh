#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022
source=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
environment=${ATTENTION_GRADER_ENV:-/opt/attention-grader}

has_prerequisites() {
  python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2> /dev/null
}

if ! has_prerequisites; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    python3 python3-venv libseccomp2 ca-certificates
  apt-get clean
fi
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "Python 3.10 or newer is needed. Choose Gradescope's Ubuntu 22.04 base image." >&2
  exit 1
fi

python3 -m venv --clear "$environment"
python=$environment/bin/python
# The lock lists all that is imported. Of IPython, only its translator of magics is used.
"$python" -m pip install --quiet --no-cache-dir --no-compile --no-deps --only-binary :all: \
  --require-hashes -r "$source/requirements.txt"
# Now, so that a library which requires it gets a copy that stays.
"$python" -m pip uninstall --quiet --yes setuptools
# Only a requirement such as `name @ git+https://...` needs git.
if grep -qE '"requirements":\[[^{]*@ git\+' "$source/assignment.json" && ! hash git 2> /dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends git
fi
# The course's own libraries, if it has any. run_autograder names the same folder.
export ATTENTION_GRADER_CACHE=${ATTENTION_GRADER_CACHE:-$environment/course}
(cd "$source" && PIP_NO_CACHE_DIR=1 "$python" -m attention_grader.grading.installing .)
"$python" -m pip uninstall --quiet --yes pip
# The libraries' own test suites are dead weight. numpy.testing imports a helper there.
find "$environment/lib" -path '*/tests/*' -type f ! -name '_*.py' -delete
"$python" -m compileall -q -j 0 "$environment/lib" "$source/attention_grader"

AUTOGRADER_DIR=$(dirname "$source") bash "$source/run_autograder" --self-test
