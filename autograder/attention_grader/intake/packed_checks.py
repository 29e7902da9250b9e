"""The public checks in a set-up cell. They are most of a notebook, and no use to the grader."""

import base64
import re
import zlib

# Opens the packed text. Base64 passes over it.
PACKED_MARK = "~~~"
_WITHOUT_CHECKS = """
class Grader:
    def check(self, question=""):
        print("Only the handed-out notebook has the checks. 只有下发的 notebook 带有公开测试。")

notebook.update(grader=Grader(), final_check=Grader().check)
"""
# In their place in the master, during a build and in a stored notebook, so that each still runs.
# Level 0 gives the same bytes on every machine.
NO_CHECKS = PACKED_MARK + base64.b64encode(zlib.compress(_WITHOUT_CHECKS.encode(), 0)).decode()
_PACKED = re.compile(rf'(?<=b64decode\("){PACKED_MARK}[A-Za-z0-9+/=]+')


def without_packed_checks(source: str) -> str:
    return _PACKED.sub(NO_CHECKS, source) if PACKED_MARK in source else source
