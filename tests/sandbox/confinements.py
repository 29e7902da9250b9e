"""The words to put before a command to give it each way of guarding files, or none."""

import os
import sys
from pathlib import Path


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
