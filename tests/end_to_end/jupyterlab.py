"""A private JupyterLab, and its menus in a browser."""

import contextlib
import json
import os
import subprocess
import sys
import time

from playwright.sync_api import expect

PATIENCE_S = 120


@contextlib.contextmanager
def serving(home):
    """Gives its address and token."""
    folders = {
        f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | folders | {"IPYTHONDIR": str(home / "ipython")}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=home, env=environment) as server:
        try:
            yield announced(server, home / f"runtime/jpserver-{server.pid}.json")
        finally:
            server.terminate()


def announced(server, file):
    deadline = time.monotonic() + PATIENCE_S
    while not (file.exists() and file.read_text(encoding="utf-8").endswith("}")):
        assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.1)
    info = json.loads(file.read_text(encoding="utf-8"))
    return info["url"], info["token"]


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE_S * 1000)


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()
