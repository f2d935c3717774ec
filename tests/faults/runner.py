"""Runs perfkit once, with one fault, and collects all that it left behind."""

import contextlib
import ctypes
import mmap
import os
import select
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from cases import FILES, PAGE, RESULTS, Case

# Longer than the 30 s after which perfkit itself gives up on a stalled run.
DEADLINE = 60
ORPHAN_GRACE = 10
PR_SET_CHILD_SUBREAPER = 36

ERRORS = {
    "openat": "EMFILE",
    "write": "ENOSPC",
    "mmap": "ENOMEM",
    "mprotect": "ENOMEM",
    "clone": "EAGAIN",
    "clone3": "EAGAIN",
}


class State(ctypes.Structure):
    """struct state of preload.c."""

    _fields_ = [
        (name, ctypes.c_int64)
        for name in "allocation_to_fail task_to_hold nr_allocations nr_tasks held_tid released".split()
    ]


@dataclass(frozen=True)
class Fault:
    """An allocation if there is no task; a task with no call is only traced."""

    task: int = 0
    call: str = ""
    number: int = 0
    is_work: bool = False

    def __str__(self) -> str:
        if self.task:
            return f"task {self.task} {self.call} {self.number}"
        return f"allocation {self.number}"


@dataclass
class Outcome:
    status: int | None  # None after a hang
    stdout: str
    stderr: str
    results: str
    page: str
    trace: list[str]
    orphans: bool
    nr_tasks: int
    nr_allocations: int


def read(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def kill_children() -> None:
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == os.getpid():
                os.kill(int(stat.parent.name), signal.SIGKILL)


def reap_orphans() -> bool:
    """Whether any outlived the grace. As a subreaper, we inherit them all."""
    deadline = time.monotonic() + ORPHAN_GRACE
    found = False
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if time.monotonic() > deadline:
                found = True
                kill_children()
            time.sleep(0.002)
    return found


def ends_within(pidfd: int, seconds: float) -> bool:
    return bool(select.select([pidfd], [], [], seconds)[0])


class Runner:
    """One for each process, since it waits for any child."""

    def __init__(self, perfkit: str, scratch: Path) -> None:
        if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1)):
            raise OSError("cannot become a subreaper")
        self.perfkit = perfkit
        self.home = scratch / str(os.getpid())
        for name, text in FILES.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        with open(self.home / "state", "w+b") as file:
            file.truncate(ctypes.sizeof(State))
            self.state = State.from_buffer(mmap.mmap(file.fileno(), 0))
        self.strace = shutil.which("strace") or "strace"
        self.environment = {
            "PATH": os.defpath,
            "TMPDIR": str(self.home),
            "LD_PRELOAD": str(scratch / "preload.so"),
            "FAULT_STATE": str(self.home / "state"),
        }

    def attach(self, pidfd: int, fault: Fault) -> subprocess.Popen[bytes] | None:
        deadline = time.monotonic() + DEADLINE
        while not self.state.held_tid:
            if ends_within(pidfd, 0.001) or time.monotonic() > deadline:
                return None
        command = [self.strace, "-y", "-b", "execve", "-o", str(self.home / "trace")]
        command += ["-p", str(self.state.held_tid), "-e", "signal=none"]
        if fault.call:
            error = ERRORS.get(fault.call, "EIO")
            command += ["-e", f"trace={fault.call}"]
            command += ["-e", f"inject={fault.call}:error={error}:when={fault.number}"]
        tracer = subprocess.Popen(command, stderr=subprocess.PIPE)
        assert tracer.stderr
        # It says that it has attached, or that the task has been killed meanwhile.
        tracer.stderr.readline()
        self.state.released = 1
        return tracer

    def prepare(self, fault: Fault) -> None:
        (self.home / RESULTS).write_text(FILES[RESULTS])
        for name in (PAGE, "trace"):
            (self.home / name).unlink(missing_ok=True)
        ctypes.memset(ctypes.byref(self.state), 0, ctypes.sizeof(State))
        self.state.task_to_hold = fault.task
        self.state.allocation_to_fail = 0 if fault.task else fault.number

    def run(self, case: Case, fault: Fault) -> Outcome:
        self.prepare(fault)
        with open(self.home / "out", "wb") as out, open(self.home / "err", "wb") as err:
            process = subprocess.Popen(
                ["perfkit", *case.words],
                executable=self.perfkit,
                cwd=self.home,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        pidfd = os.pidfd_open(process.pid)
        tracer = self.attach(pidfd, fault) if fault.task else None
        ended = ends_within(pidfd, DEADLINE)
        os.close(pidfd)
        process.kill()
        status = process.wait()
        if tracer:
            try:
                tracer.communicate(timeout=ORPHAN_GRACE)
            except subprocess.TimeoutExpired:
                tracer.kill()
                tracer.communicate()
        orphans = reap_orphans()
        return Outcome(
            status=status if ended else None,
            stdout=read(self.home / "out"),
            stderr=read(self.home / "err"),
            results=read(self.home / RESULTS),
            page=read(self.home / PAGE),
            trace=read(self.home / "trace").splitlines(),
            orphans=orphans,
            nr_tasks=self.state.nr_tasks,
            nr_allocations=self.state.nr_allocations,
        )
