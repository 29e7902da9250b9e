"""A test that is never run protects nothing."""

import re
import sys
from pathlib import Path

from tests.submitting import run

ROOT = Path(__file__).parents[1]


def test_pytest_collects_every_test_that_is_written():
    written = {
        f"{file.relative_to(ROOT)}::{name}"
        for file in (ROOT / "tests").rglob("*.py")
        for name in re.findall(r"^def (test_\w+)", file.read_text(encoding="utf-8"), re.MULTILINE)
    }
    listing = run(sys.executable, "-m", "pytest", "--collect-only", "--quiet", cwd=ROOT).stdout
    collected = {line.partition("[")[0] for line in listing.splitlines()}
    assert written and not written - collected
