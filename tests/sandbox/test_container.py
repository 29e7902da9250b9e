"""The refusal where nothing confines, and the command that grades in a container instead."""

import json
import os
import re
import shlex
import sys
from pathlib import Path, PureWindowsPath

import pytest

from attention_grader.sandbox.container import container_advice, docker_command
from benchmarks.students import read_notebook, save
from tests.sandbox.confinements import WITHOUT_CONFINEMENT
from tests.submitting import grade_command, read_results, run

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("jobs", [1, 2])
def test_without_confinement_grade_refuses_once_unless_told_to_trust(dist, tmp_path, jobs):
    for name in ("ada", "bo"):
        save(read_notebook(dist), tmp_path / f"class/{name}.ipynb")
    grade = grade_command(dist, [tmp_path / "class"], tmp_path / "out", "--jobs", jobs)

    refused = run(*WITHOUT_CONFINEMENT, *grade, check=False)
    assert refused.returncode == 1 and refused.stderr.count("cannot be confined") == 1
    assert refused.stderr.count("docker run") == 1 and "--trust-submissions" in refused.stderr
    assert not (tmp_path / "out").exists()

    run(*WITHOUT_CONFINEMENT, *grade, "--trust-submissions")
    assert read_results(tmp_path / "out/ada")["score"] == 6


def test_a_shell_passes_the_advised_command_whole_to_docker(tmp_path, monkeypatch):
    course, downloads = tmp_path / "第 3 章", tmp_path / "Ada's $HOME"
    for folder in (course / "dist", downloads, tmp_path / "bin", tmp_path / "a:b"):
        folder.mkdir(parents=True)
    (course / "linked").symlink_to(tmp_path / "a:b")
    docker = tmp_path / "bin/docker"
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    docker.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{echo}" "$@"', encoding="utf-8")
    docker.chmod(0o755)
    monkeypatch.chdir(course)
    names = [f"{downloads}/all.zip", "linked", "new/results", "dist/autograder.zip"]
    arguments = ["grade", names[0], "linked", "--out=new/results", "--jobs", "2"]

    advice = container_advice(arguments, [*map(Path, names)])
    (command,) = (line for line in advice.splitlines() if line.startswith("docker"))
    path = f"{docker.parent}{os.pathsep}{os.defpath}"
    build, start = map(json.loads, run("sh", "-c", command, env={"PATH": path}).stdout.splitlines())

    assert Path(build[-1], "Dockerfile").is_file()
    assert start == [
        *("run", "--rm", "--network", "none", "--workdir", f"/host{course}"),
        *("--volume", f"{downloads}:/host{downloads}"),
        *("--volume", f"{course}:/host{course}"),
        *("--mount", f'type=bind,"source={tmp_path}/a:b","target=/host{course}/linked"'),
        *("attention-grader", "grade", f"/host{downloads}/all.zip", *arguments[2:]),
    ]


def test_on_windows_the_command_is_for_powershell_and_drives_become_folders():
    here, upload = PureWindowsPath(r"C:\course"), PureWindowsPath(r"D:\Ada's files\all.zip")
    out = PureWindowsPath(r"..\marks\results")
    arguments = ["grade", str(upload), "--out", str(out)]
    command = docker_command(arguments, [upload, out], [upload.parent, here / out.parent], here)
    assert command.endswith(
        "; if ($?) { docker run --rm --network none --workdir /host/C/course "
        r"--volume C:\marks:/host/C/marks --volume 'D:\Ada''s files:/host/D/Ada''s files' "
        "attention-grader grade '/host/D/Ada''s files/all.zip' --out '../marks/results' }"
    )


def test_an_installed_package_holds_all_that_its_image_is_built_from(tmp_path):
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path, ROOT)
    source = "from attention_grader.sandbox.container import *\nprint(container_advice([], []))"
    advice = run(sys.executable, "-c", source, cwd=tmp_path).stdout
    build = shlex.split(re.search("docker build (.*) &&", advice)[1])
    context, dockerfile = Path(build[-1]), Path(build[build.index("--file") + 1])
    given = dict(word.split("=") for word in build if re.match(r"[A-Z]+=", word))

    assert context.is_relative_to(tmp_path)
    assert set(re.findall(r"^COPY \$?(\S+)", dockerfile.read_text("utf-8"), re.M)) == set(given)
    assert (context / given["PACKAGE"] / "cli/__init__.py").is_file()
    assert (context / given["LOCK"]).read_bytes() == (ROOT / "requirements/run.txt").read_bytes()


def test_a_courses_libraries_are_installed_in_a_step_before_the_network_is_cut(tmp_path):
    autograder = Path("dist/autograder.zip")
    command = docker_command(["grade"], [autograder], [tmp_path], tmp_path, autograder)
    _, install, grade = map(shlex.split, command.split(" && "))
    cache = re.search(r"ATTENTION_GRADER_CACHE=(\S+)", (ROOT / "Dockerfile").read_text("utf-8"))[1]
    assert f"attention-grader:{cache}" in set(install) & set(grade)
    assert "--network" in grade and "--network" not in install
    assert install[-2:] == ["attention_grader.grading.installing", f"/host{tmp_path / autograder}"]
