#!/usr/bin/env bash
# Run a command, as root, on what Gradescope's default container has: half a CPU and 768 MB.
set -euo pipefail
if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
  exec systemd-run --quiet --scope -p CPUQuota=50% -p MemoryMax=768M -p MemorySwapMax=0 "$@"
fi

# Control groups of version 1. These lie within the caller's own, whose limits still hold.
group() {
  local own
  own=$(sed -nE "s/^[0-9]+:([a-z_]+,)*$1(,[a-z_]+)*://p" /proc/self/cgroup)
  echo "/sys/fs/cgroup/$1$own/attention-grader-$$"
}
cpu=$(group cpu)
memory=$(group memory)
mkdir "$cpu" "$memory"
trap 'rmdir "$cpu" "$memory"' EXIT
echo 100000 > "$cpu/cpu.cfs_period_us"
echo 50000 > "$cpu/cpu.cfs_quota_us"
echo 768M > "$memory/memory.limit_in_bytes"
echo 0 > "$memory/memory.swappiness"
(
  echo "$BASHPID" > "$cpu/cgroup.procs"
  echo "$BASHPID" > "$memory/cgroup.procs"
  exec "$@"
)
echo -n "  $(($(< "$memory/memory.max_usage_in_bytes") >> 20)) MB at most,"
