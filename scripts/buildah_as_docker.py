"""Do `docker build` and `docker run`, as `grade` advises them, with Buildah and no engine.

Usage: buildah_as_docker.py build|run ARGUMENTS. An image called `base` replaces the Dockerfile's.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path


def buildah(*words: str) -> str:
    return subprocess.check_output(["buildah", *words], encoding="utf-8").strip()


def volume_option(volume: str) -> str:
    """Buildah has no named volumes. A folder beside its settings serves as one."""
    source, _, target = volume.partition(":")
    folder = Path(os.environ["CONTAINERS_STORAGE_CONF"]).parent / source
    folder.mkdir(exist_ok=True)
    return f"--volume={folder}:{target}"


def run(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rm", action="store_true")
    parser.add_argument("--network")
    parser.add_argument("--workdir")
    parser.add_argument("--volume", action="append")
    parser.add_argument("--entrypoint")
    parser.add_argument("image")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    given = parser.parse_args(arguments)
    container = buildah("from", "--pull-never", given.image)
    entry_point = json.loads(buildah("inspect", container))["OCIv1"]["config"]["Entrypoint"]
    entry_point = [given.entrypoint] if given.entrypoint else entry_point
    options = [f"--workingdir={given.workdir}", *map(volume_option, given.volume)]
    print(buildah("run", "--isolation=chroot", *options, container, *entry_point, *given.command))


if sys.argv[1] == "build":
    buildah("build", "--pull-never", "--from=base", "--isolation=chroot", "--layers", *sys.argv[2:])
else:
    run(sys.argv[2:])
