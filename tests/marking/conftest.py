import re
import subprocess
import sys

import pytest

from tests.marking.classes import Course

SERVE = """
import sys
from pathlib import Path
from attention_grader.marking.server import serve
serve(Path(sys.argv[1]), int(sys.argv[2]), "tester")
"""


class Server:
    """The marking page in a process of its own, so that a test can kill it."""

    def __init__(self, results, port):
        command = [sys.executable, "-c", SERVE, str(results), str(port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        address = re.search(r"http://127.0.0.1:(\d+)/\?token=(\w+)", self.process.stdout.readline())
        self.address, self.port, self.token = address[0], int(address[1]), address[2]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def start_server(course):
    servers = []

    def start(port=0):
        servers.append(Server(course.results, port))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
