import re
import subprocess
import sys

import pytest

from tests.marking.classes import Course
from tests.marking.client import Client
from tests.marking.marker import STUDENTS, Marker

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


@pytest.fixture
def client(course):
    client = Client(course.results)
    yield client
    client.state.close()


@pytest.fixture
def new_marker(browser, course):
    """Each has a browser of their own, unless `context` makes them a tab of another's."""
    for student in STUDENTS:
        course.folder.hand_in(student)
    markers = []

    def new(context=None):
        markers.append(Marker((context or browser.new_context()).new_page()))
        return markers[-1]

    yield new
    for marker in markers:
        marker.page.context.close()
    assert [error for marker in markers for error in marker.errors] == []


@pytest.fixture
def marker(new_marker):
    return new_marker()
