"""The seccomp filter: the few system calls that computing needs. All others fail."""

import contextlib
import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios
from collections.abc import Callable

import pyseccomp

_LIBC = ctypes.CDLL(None, use_errno=True)

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 umask
    mmap munmap mremap mprotect madvise brk
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    futex set_robust_list rseq sched_yield exit exit_group
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep
    getpid getppid gettid getuid geteuid getgid getegid getrusage getrlimit getrandom uname
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    recvfrom sendto getsockname getsockopt
""".split()  # noqa: SIM905
# With a course's libraries, these report success and do nothing: Landlock could not keep them to
# the scratch folder, and SQLite and `shutil.copy` give up if they fail.
_IGNORED = """
    flock chmod fchmod fchmodat chown fchown fchownat utimensat listxattr llistxattr flistxattr
""".split()  # noqa: SIM905
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def compile_filter(*, for_libraries: bool = False) -> bytes:
    """Compiled once, because libseccomp takes longer to compile it than a notebook to run."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    # As a binary tree, which the kernel takes in faster. An older libseccomp keeps a list.
    with contextlib.suppress(OSError):
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(name: str, *conditions: pyseccomp.Arg, action: int = pyseccomp.ALLOW) -> None:
        # An architecture or an older libseccomp may not know a name.
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name, *conditions)

    def equals(position: int, value: int, mask: int = 0xFFFFFFFF) -> pyseccomp.Arg:
        return pyseccomp.Arg(position, pyseccomp.MASKED_EQ, mask, value)

    for name in _ALLOWED:
        allow(name)
    # Landlock before version 3 lets a read-only open truncate a file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, equals(flags, os.O_RDONLY, os.O_ACCMODE | os.O_TRUNC))
        allow(name, equals(flags, os.O_WRONLY, os.O_ACCMODE))
        allow(name, equals(flags, os.O_RDWR, os.O_ACCMODE))
    # Threads, but no processes. The C library falls back from clone3, whose flags are unseen.
    allow("clone", equals(0, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    # asyncio wakes itself through a connected pair, which can reach nobody else.
    allow("socketpair", equals(0, socket.AF_UNIX), equals(1, socket.SOCK_STREAM, 0xF))
    # Not F_SETOWN, which would aim signals at another process.
    for command in (
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
        fcntl.F_DUPFD_CLOEXEC,
    ):
        allow("fcntl", equals(1, command))
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.TCGETS):
        allow("ioctl", equals(1, request))
    allow("prlimit64", equals(0, 0), pyseccomp.Arg(2, pyseccomp.EQ, 0))
    allow("sched_getaffinity", equals(0, 0))
    if for_libraries:
        for name in _IGNORED:
            allow(name, action=pyseccomp.ERRNO(0))
        for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
            allow("fcntl", equals(1, command), action=pyseccomp.ERRNO(0))
        allow("fcntl", equals(1, fcntl.F_GETLK))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def loading(instructions: bytes) -> Callable[[], None]:
    """The call that puts a process under a compiled filter."""
    program = _Program(len(instructions) // 8, instructions)
    return prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program))


def prctl(option: int, first: int, second: object = None) -> Callable[[], None]:
    return system_call("prctl", option, ctypes.c_ulong(first), second, None, None)


def system_call(name: str, *arguments: object) -> Callable[[], None]:
    """A call of the C library, to be made later."""
    function = getattr(_LIBC, name)

    def call() -> None:
        if function(*arguments):
            raise OSError(ctypes.get_errno(), f"{name} {arguments[0]} failed")

    return call
