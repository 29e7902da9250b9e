"""Run a command that is denied every kind of confinement: `python without_confinement.py COMMAND`.

It has no Landlock, seccomp filter, chroot, namespace or other user, as on a system that lacks them.
"""

import errno
import os
import sys

import pyseccomp

PR_SET_SECCOMP = 22

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
refused = pyseccomp.ERRNO(errno.ENOSYS)
for name in ("landlock_create_ruleset", "seccomp", "chroot", "unshare", "setresuid", "setuid"):
    rules.add_rule(refused, name)
rules.add_rule(refused, "prctl", pyseccomp.Arg(0, pyseccomp.EQ, PR_SET_SECCOMP))
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
