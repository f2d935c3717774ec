"""Finds every fault that each case can meet, injects them in turn, and reports.

A preloaded library fails one allocation, or holds one task at its start until strace has
attached to it alone. A fault is "not reached" when timing made the run take fewer calls.

Beside the calls below, these are left out: the dynamic loader and other programs, which are not
perfkit; calls that strace has no name for, and so cannot fail; glibc's own futex calls, since it
aborts or ignores a failure; and cacheline --measure, whose clean run may be inconclusive.
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cases import SHORT, Case, all_cases
from runner import Fault, Outcome, Runner
from verdict import BROKEN_RUN, problems

# With valid arguments most of these cannot fail. brk, rseq and set_robust_list are glibc's own, and
# select is the preloaded library's. Linux frees a descriptor even when close() fails, which strace
# cannot imitate, so only the closing of results is swept.
LEFT_OUT = re.compile(
    r"(exit|exit_group|getp?pid|gettid|gete?[ug]id|umask|sched_yield|rt_sigreturn|restart_syscall"
    r"|rt_sigprocmask|brk|rseq|set_robust_list|p?select6?)\("
    r"|close\((?!\d+<[^>]*/(results\.jsonl|page\.html))"
)
# The work being timed, and its placement. A run that lost one of these is broken.
WORK = re.compile(
    r"(futex\w*|epoll_\w+|sched_setaffinity|clone3?|execve|getpgid|sendto|recvfrom)\("
    r"|(read|write)\(\d+<(pipe|socket|UNIX|anon_inode)"
)
WAKE_OF_ALL = re.compile(r"futex\(\w+, FUTEX_WAKE\w*, 2147483647\)")
GLIBC_FUTEX = "The futex facility returned an unexpected error code"
# A loop makes the same call without end, and a benchmark starts many like tasks.
MAX_REPEATS = 3
FIRST_TASKS = 6

runner: Runner


def start_worker(perfkit: str, scratch: Path) -> None:
    global runner
    runner = Runner(perfkit, scratch)


def calls_of(case: Case, task: int) -> list[Fault]:
    numbers: Counter[str] = Counter()
    repeats: Counter[str] = Counter()
    faults = []
    identifying = False
    for line in runner.run(case, Fault(task)).trace:
        call = re.match(r"(\w+)\(([^,)]*)(, \"/[^\"]*|, [A-Z_]+)?", line)
        if not call or call[1].startswith("syscall_"):
            continue
        numbers[call[1]] += 1
        likeness = re.sub(r"0x\w+", "", call[0])
        repeats[likeness] += 1
        in_loop = case.measures and numbers[call[1]] > 20 and repeats[likeness] > MAX_REPEATS
        if not in_loop and not LEFT_OUT.match(line):
            is_work = bool(WORK.match(line)) and not (identifying and call[1] == "sched_setaffinity")
            faults.append(Fault(task, call[1], numbers[call[1]], is_work))
        # The first move after listing the CPUs only reads an id, which has other sources.
        if "/cpu/online" in line or call[1] == "sched_setaffinity":
            identifying = "/cpu/online" in line
    return faults


def survey(case: Case) -> tuple[Outcome, list[Fault]]:
    clean = runner.run(case, Fault())
    if clean.status == 1 and "perfkit: skipped" in clean.stderr:
        return clean, []
    if clean.status not in (0, 3) and "would overwrite" not in clean.stderr:
        raise RuntimeError(f"'{case.line}' fails with no fault: {clean.stderr}")
    tasks = {*range(1, min(clean.nr_tasks, FIRST_TASKS) + 1), clean.nr_tasks}
    faults = [fault for task in sorted(tasks) for fault in calls_of(case, task)]
    if not faults or not clean.nr_tasks:
        raise RuntimeError("cannot trace perfkit: it must be linked dynamically, with no sanitizer")
    return clean, faults + [Fault(number=n + 1) for n in range(clean.nr_allocations)]


def only_stops_workers(call: str, trace: list[str]) -> bool:
    """A task's last futex call, if it wakes all. A signal then does the same."""
    futex_calls = [line for line in trace if line.startswith("futex(")]
    return futex_calls[-1:] == [call] and bool(WAKE_OF_ALL.match(call))


def inject(job: tuple[Case, Outcome, Fault]) -> tuple[str, str]:
    """The kind of outcome, and a description if it is not allowed."""
    case, clean, fault = job
    got = runner.run(case, fault)
    call = next((line for line in got.trace if line.endswith("(INJECTED)")), "")
    if fault.call == "futex" and GLIBC_FUTEX in got.stderr:
        return "inside glibc", ""
    # The mutex beside the condition variable is glibc's, and ignores a failed wake.
    if "lock cond" in case.line and "FUTEX_WAKE_PRIVATE, 1)" in call and got.status == 0:
        return "inside glibc", ""
    lost_work = fault.is_work and bool(WORK.match(call)) and not only_stops_workers(call, got.trace)
    found = "; ".join(problems(case, clean, got, lost_work))
    if found == BROKEN_RUN and SHORT in case.line:
        # The call may have come after the time was up. In a long run it cannot.
        return inject((Case(case.line.replace(SHORT, "--time 2s -r 1")), clean, fault))
    if found:
        details = [call, *got.stderr.splitlines()[:5]]
        text = "".join(f"\n#   {line[:200]}" for line in details if line)
        return "FAILED", f"not ok - {case.line}: {fault}: {found}{text}"
    if not (call if fault.task else got.nr_allocations >= fault.number):
        return "not reached", ""
    return "right answers" if got.status == clean.status else "clean errors", ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage="run.sh [options]")
    parser.add_argument("perfkit", type=os.path.abspath, help=argparse.SUPPRESS)
    parser.add_argument("scratch", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--sample", type=int, metavar="SEED", help="inject only some faults")
    parser.add_argument("--count", type=int, default=8, help="calls, and allocations, of each case in a sample")
    parser.add_argument("--jobs", type=int, default=2 * len(os.sched_getaffinity(0)))
    parser.add_argument("--only", default="", metavar="REGEX", help="cases whose command line matches")
    return parser.parse_args()


def sample(faults: list[Fault], seed: str, count: int) -> list[Fault]:
    chooser = random.Random(seed)
    calls = [fault for fault in faults if fault.task]
    allocations = [fault for fault in faults if not fault.task]
    return [fault for kind in (calls, allocations) for fault in chooser.sample(kind, min(count, len(kind)))]


def main() -> int:
    options = parse_arguments()
    cases = [case for case in all_cases(options.perfkit) if re.search(options.only, case.line)]
    totals: Counter[str] = Counter()
    with ProcessPoolExecutor(options.jobs, None, start_worker, (options.perfkit, options.scratch)) as pool:
        jobs = []
        for case, (clean, faults) in zip(cases, pool.map(survey, cases)):
            if not faults:
                print(f"ok - {case.line} # SKIP {clean.stderr.strip()}")
            if options.sample is not None:
                faults = sample(faults, f"{options.sample} {case.line}", options.count)
            jobs += [(case, clean, fault) for fault in faults]
        print(f"# {len(jobs)} faults in {len(cases)} cases", flush=True)
        left = Counter(job[0] for job in jobs)
        for (case, _, _), (kind, description) in zip(jobs, pool.map(inject, jobs)):
            totals[kind] += 1
            left[case] -= 1
            if description:
                print(description, flush=True)
            if not left[case]:
                print(f"# {sum(totals.values())} done: {case.line}", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in totals.most_common()))
    return 1 if totals["FAILED"] or not totals["clean errors"] else 0


if __name__ == "__main__":
    sys.exit(main())
