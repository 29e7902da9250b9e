"""The words to put before a command to give it each way of guarding files, or none."""

import os
import shlex
import sys
from pathlib import Path
from unittest import mock

from attention_grader.sandbox.launch import ZygoteProcess


def wrapper(name, *arguments):
    return [sys.executable, str(Path(__file__).with_name(f"{name}.py")), *arguments]


WITHOUT_CONFINEMENT = wrapper("without_confinement")
CONFINEMENTS = {"Landlock": []}
# Only root has the other two. CI runs as root.
if os.geteuid() == 0:
    CONFINEMENTS |= {
        "chroot": wrapper("without_landlock"),
        "file modes": wrapper("with_file_modes"),
    }


def zygote_under(confinement, folder):
    python = folder / "python"
    command = shlex.join([*CONFINEMENTS[confinement], sys.executable])
    python.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    with mock.patch.object(sys, "executable", str(python)):
        return ZygoteProcess()
