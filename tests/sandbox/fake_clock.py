"""A clock on which time passes only when the real, sandboxed code says that it does.

With `PRELUDE` as a cell, `work(seconds)` takes that long, and after `forever()` time runs away.
"""

import contextlib
import os
from collections import Counter
from pathlib import Path

from attention_grader.sandbox.clock import Clock

# Each share of the work is a folder that the clock removes once it has counted it.
PRELUDE = """
import os
def work(seconds, share=0.5):
    while seconds > 0:
        os.mkdir(f"work {share}")
        while os.path.isdir(f"work {share}"): os.sched_yield()
        seconds -= share
def forever(): os.mkdir("forever")
"""


class FakeClock(Clock):
    tick_s = 0.001

    def __init__(self, slowness=1):
        # Seconds on the clock for each second of computing. Half a CPU has 2.
        self.slowness = slowness
        self.elapsed_s = self.judge_s = 0
        self._cpu_s = Counter()

    def now_s(self):
        return self.elapsed_s

    def judge_cpu_s(self):
        return self.judge_s

    def usage(self, pid):
        scratch, used_s = Path(f"/proc/{pid}/cwd"), 0
        # The process may be starting, or have crashed.
        with contextlib.suppress(OSError):
            for name in os.listdir(scratch):  # noqa: PTH208
                if name == "forever":
                    used_s += 1
                elif name.startswith("work "):
                    used_s += float(name.split()[1])
                    (scratch / name).rmdir()
        self._cpu_s[pid] += used_s
        self.elapsed_s += used_s * self.slowness
        real = super().usage(pid)
        return real and real._replace(cpu_s=self._cpu_s[pid], is_asleep=False)
