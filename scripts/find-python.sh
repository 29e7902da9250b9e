#!/bin/sh
# Print the path of a Python of the given version: from PATH, from pyenv, or installed by micromamba.
set -eu
version=$1
own=${XDG_CACHE_HOME:-$HOME/.cache}/attention-grader/python$version
for python in "python$version" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python \
  "$own/bin/python"; do
  "$python" -c 'import sys; print(sys.executable)' 2> /dev/null && exit 0
done
if ! command -v micromamba > /dev/null; then
  echo "Python $version was not found. Put python$version on PATH." >&2
  exit 1
fi
micromamba create --quiet --yes --prefix "$own" --channel conda-forge "python=$version" >&2
echo "$own/bin/python"
