"""The public checks in a set-up cell. They are most of a notebook, and no use to the grader."""

import base64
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
_OPENING = 'b64decode("'


def without_packed_checks(source: str) -> str:
    """A pattern would take longer to pass over them than all the rest of the reading does."""
    kept, at = [], 0
    while (start := source.find(_OPENING + PACKED_MARK, at)) >= 0:
        start += len(_OPENING)
        end = source.find('"', start)
        if end < 0 or source.find("\n", start, end) >= 0:
            break
        kept += [source[at:start], NO_CHECKS]
        at = end
    return "".join([*kept, source[at:]]) if kept else source
