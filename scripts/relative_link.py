"""Make an editable install's link to the source relative: `python -S relative_link.py VENV`.

Python reads that link in the locale's encoding. Under the C locale, an absolute path with
Chinese in it would stop the interpreter from starting at all.
"""

import os
import sys
from pathlib import Path

for link in Path(sys.argv[1]).glob("lib/*/site-packages/*attention_grader*.pth"):
    link.write_text(os.path.relpath("autograder", link.parent.resolve()), encoding="utf-8")
