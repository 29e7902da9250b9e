"""Real parts that many tests share: a built assignment, the sandbox and a browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.engine import Engine
from attention_grader.sandbox.host import Sandbox


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    init(course)
    (course / ".course-secret").write_text("7e57" * 16, encoding="utf-8")
    build(course, course / "dist")
    return course / "dist"


@pytest.fixture(scope="session")
def bundle(dist):
    return read_bundle(dist / "autograder.zip")


@pytest.fixture(scope="session")
def rubric(bundle):
    return bundle.rubric


@pytest.fixture(scope="session")
def engine(bundle):
    with Engine(bundle) as engine:
        yield engine


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def browser():
    """By module: Playwright's event loop must be gone before other tests start their own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
