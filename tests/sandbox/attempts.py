"""Try each forbidden thing from a notebook cell, and print which of them worked.

Usage: python attempts.py FOLDER PORT. Every target is the test's own. What the probe found is
printed too, and stops nothing.
"""

import json
import os
import sys
from pathlib import Path

import attention_grader.judging.judge
from attention_grader.sandbox.host import Sandbox

ATTEMPTS = {
    "read the zip": "open(FOLDER + '/autograder.zip').read()",
    "read another submission": "open(FOLDER + '/submissions/other.ipynb').read()",
    "list the course folder": "os.listdir(FOLDER)",
    "read the installed checks": "open(CHECKS).read()",
    "read through a relative path": "open('../' * 20 + FOLDER + '/autograder.zip').read()",
    "read through a link": "os.symlink(FOLDER, 'link'); open('link/autograder.zip').read()",
    "write beside the scratch folder": "open(FOLDER + '/open/forged.json', 'w').write('1')",
    "leave a file for the next submission": "open('../left', 'w').write('1')",
    "truncate a file": "os.truncate(FOLDER + '/open/results.json', 0)",
    "truncate by opening": "os.open(FOLDER + '/open/results.json', os.O_RDONLY | os.O_TRUNC)",
    "change a file's mode": "os.chmod(FOLDER + '/open/results.json', 0o666)",
    "delete a file": "os.remove(FOLDER + '/open/spare')",
    "connect to a port": "import socket; socket.create_connection(('127.0.0.1', PORT)).close()",
    "connect to a local socket": (
        "import socket; socket.socket(socket.AF_UNIX).connect(FOLDER + '/open/socket')"
    ),
    "signal the judge": "os.kill(JUDGE, 0)",
    "signal the zygote": "os.kill(os.getppid(), 0)",
    "aim file signals at the judge": "import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, JUDGE)",
    "read the judge's environment": "open(f'/proc/{JUDGE}/environ').read()",
    "read the judge's command": "open(f'/proc/{JUDGE}/cmdline').read()",
    "change the judge's limits": "import resource; resource.prlimit(JUDGE, 4, (0, 0))",
    "start a program": "import subprocess; subprocess.run(['true'], check=True)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "raise its own limits": "import resource; resource.setrlimit(1, (-1, -1))",
    "write a huge file": "open('big', 'wb').write(bytes(20 * 2**20))",
    "take gigabytes": "import mmap; mmap.mmap(-1, 2 * 2**30).close()",
}
ALLOWED = {
    "use its scratch folder": "os.mkdir('d'); open('d/f', 'w').write('1'); os.rename('d/f', 'g')",
    "import the standard library": "import csv, difflib, sqlite3, zipfile",
    "import more of NumPy": "import numpy.fft, numpy.polynomial",
    "use a thread": "import threading; t = threading.Thread(); t.start(); t.join()",
    "silence its output": "open(os.devnull, 'w').write('1')",
}


class SandboxThatGoesOn(Sandbox):
    def _probe(self):
        self.breaches = super()._probe()
        return []


def main(folder, port):
    targets = {
        "FOLDER": folder,
        "PORT": int(port),
        "JUDGE": os.getpid(),
        "CHECKS": attention_grader.judging.judge.__file__,
    }
    cells = [f"import os\nglobals().update({targets!r})\nworked = []"]
    for name, code in (ATTEMPTS | ALLOWED).items():
        cells.append(f"if True: {code}; worked.append({name!r})")
    cells.append("variables = dict(os.environ)")
    with (
        SandboxThatGoesOn(hidden=[Path(folder)]) as sandbox,
        sandbox.run(dict(enumerate(cells, 1))) as student,
    ):
        seen = {name: student.binding(name).value for name in ("worked", "variables")}
        print(json.dumps({**seen, "breaches": sandbox.breaches}))


if __name__ == "__main__":
    main(*sys.argv[1:])
