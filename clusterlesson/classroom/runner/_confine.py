"""Confine this process for good, on Linux, with no privilege.

Landlock says which files it can open. A seccomp filter lists the system calls that it can make,
and so takes away the network, other programs, and every means of acting on another process.
"""

import ctypes
import errno
import fcntl
import os
import resource
import sys
import sysconfig
import termios
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

from ._launch import PACKAGE

_SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/cpuinfo /proc/meminfo
    /proc/stat /proc/self/maps /proc/self/stat /proc/self/statm /sys/devices/system/cpu
    /sys/fs/cgroup
"""
_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate sendfile
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex rseq set_robust_list set_tid_address sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer
    poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    epoll_create1 epoll_ctl epoll_wait epoll_pwait socketpair recvfrom
    time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid
"""
# Landlock does not govern these, and copying a file makes them. They succeed, and do nothing.
_IGNORED_CALLS = "chmod fchmod fchmodat utimensat listxattr"
# So do locks, which SQLite and HDF5 insist on. A real one could hold up another process.
_IGNORED_LOCKS = (fcntl.F_SETLK, fcntl.F_SETLKW)
_CLONE_THREAD = 0x10000
# To copy a descriptor, and get or set its flags. Others could aim a signal at another process.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)


def confine(scratch: Path, readable: Iterable[Path], private: Iterable[str]) -> None:
    """Leave the Python environment and `readable` to read, and `scratch` to write.

    `private` names folders of the environment to leave out, from the root of the import path.
    """
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**30, 2**30))
    ctypes.set_errno(0)  # `landlock` takes any earlier error for its own
    rules = Ruleset()
    libraries = list(_libraries())
    roots = [PACKAGE.parent, *libraries]
    left_out = [root / name for name in private for root in roots if (root / name).exists()]
    for path in [*libraries, PACKAGE, *map(Path, _SYSTEM_FILES.split())]:
        _allow_reading(rules, path.resolve(), left_out)
    readable = [path for path in readable if os.access(path, os.R_OK)]
    for path in readable:
        _allow_reading(rules, path.resolve(), [])
    rules.allow(scratch)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.apply()
    _call_filter().load()
    for path in [*filter(Path.is_dir, libraries), PACKAGE, *readable, scratch]:
        _require_usable(path)


def _require_usable(path: Path) -> None:
    """On some file systems the rules apply without error, and then allow nothing."""
    try:
        os.close(os.open(path, os.O_RDONLY))
    except PermissionError as error:
        raise RuntimeError(
            f"Landlock cannot allow access to {path}, as happens on a Windows drive under WSL 2 "
            "and on Docker Desktop's mounts. Keep the Python environment, the data and the "
            "temporary folder on a Linux file system, such as your Linux home folder"
        ) from error


def _libraries() -> Iterator[Path]:
    """Not all of the import path: that may hold a checkout, or a folder of the instructor's."""
    yield Path(sysconfig.get_path("stdlib")).resolve()
    yield Path(sys.base_prefix, "lib").resolve()
    for folder in map(Path, sys.path):
        if folder.name in {"site-packages", "dist-packages", "lib-dynload"}:
            yield folder.resolve()


def _allow_reading(rules: Ruleset, path: Path, private: list[Path]) -> None:
    """Landlock has no exceptions, so a folder that holds a private one is allowed piecemeal."""
    if any(map(path.is_relative_to, private)) or not os.access(path, os.R_OK):
        return
    if not path.is_dir():
        rules.allow(path, rules=FSAccess.READ_FILE)
    elif any(folder.is_relative_to(path) for folder in private):
        rules.allow(path, rules=FSAccess.READ_DIR)
        for entry in path.iterdir():
            if not path.is_relative_to(entry.resolve()):  # a link may lead back up
                _allow_reading(rules, entry.resolve(), private)
    else:
        rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.READ_DIR)


def _call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))

    def allow_if(call: str, argument: int, mask: int, value: int) -> None:
        calls.add_rule(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call in _CALLS.split():
        calls.add_rule(seccomp.ALLOW, call)
    for call in _IGNORED_CALLS.split():
        calls.add_rule(seccomp.ERRNO(0), call)
    calls.add_rule(seccomp.ERRNO(0), "flock")
    for command in _IGNORED_LOCKS:
        calls.add_rule(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it to read with O_TRUNC.
    for call, flags in (("open", 1), ("openat", 2)):
        allow_if(call, flags, os.O_TRUNC, 0)
        allow_if(call, flags, os.O_ACCMODE, os.O_WRONLY)
        allow_if(call, flags, os.O_ACCMODE, os.O_RDWR)
    for command in _FCNTL_COMMANDS:
        allow_if("fcntl", 1, 0xFFFFFFFF, command)
    # asyncio wakes itself through a pair of sockets. No address can be named.
    allow_if("ioctl", 1, 0xFFFFFFFF, termios.FIONBIO)
    calls.add_rule(seccomp.ALLOW, "sendto", seccomp.Arg(4, seccomp.EQ, 0))
    allow_if("clone", 0, _CLONE_THREAD, _CLONE_THREAD)  # threads, and no processes
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # the C library then tries `clone`
    calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # only to read
    return calls
