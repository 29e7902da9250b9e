"""Run a command in which one guard silently does nothing: `python without_guard.py GUARD COMMAND`.

The system call that would set it up reports success, so the grader needs no switch of its own.
"""

import os
import sys

import pyseccomp
from pyseccomp import EQ, NE, Arg

PR_SET_SECCOMP = 22
CALLS = {
    "Landlock": ["landlock_restrict_self"],
    "chroot": ["chroot"],
    "seccomp": ["prctl", Arg(0, EQ, PR_SET_SECCOMP)],
    "resource limits": ["prlimit64", Arg(2, NE, 0)],
    "change of user": ["setresuid"],
}

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(0), *CALLS[sys.argv[1]])
rules.load()
os.execvp(sys.argv[2], sys.argv[2:])
