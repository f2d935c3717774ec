"""The command lines that are swept."""

import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

SEEDS = Path(__file__).resolve().parent.parent / "fuzz" / "seeds"
RESULTS = "results.jsonl"
PAGE = "page.html"

# What each run finds in its working directory.
FILES = {
    RESULTS: (SEEDS / "records/histogram").read_text(),
    "labels": (SEEDS / "records/labels").read_text(),
    "matrix": (SEEDS / "records/matrix").read_text(),
    "dump": (SEEDS / "dumps/aida").read_text(),
    "mapfile": (SEEDS / "mapfiles/x86").read_text().partition("\n")[2],
    "capture/proc/cpuinfo": (SEEDS / "cpuinfo/arm64").read_text(),
}

FIRST_CPU = min(os.sched_getaffinity(0))
SHORT = "--time 1ms -r 1"
SIDE = f"'perfkit bench syscall basic {SHORT}'"
COMMANDS = [
    "version",
    "help",
    "help bench",
    "--complete bench futex ''",
    "cpuid --json",
    "cpuid --json --sysroot capture",
    "cpuid --dump dump --mapfile mapfile --match 'GenuineIntel-6-(97|9A)'",
    "cacheline --json",
    "cacheline --padding",
    "cacheline --dump dump",
    "diff --labels old,new labels",
    "report matrix",
    "report --history -f markdown labels",
    f"report --html {PAGE} {RESULTS}",
    f"report --html {RESULTS} labels",
    "test list",
    "test -f simple 8",
    f"compare --json --trials 1 --seed 1 -o {RESULTS} {SIDE} {SIDE}",
    f"time --json --trials 1 --warmup 0 -o {RESULTS} --param n=1,2 --input dump 'true {{n}}'",
    "time --json --trials 1 --seed 1 --together --prepare : true 'exit 0'",
    f"bench --json {SHORT} -o {RESULTS} futex wake -t 1,2",
    f"bench --json {SHORT} futex wake -t 2 --processes",
    f"bench --json {SHORT} --cpus {FIRST_CPU} lock mutex --lock ticket -t 2 --hold 1us",
    f"bench --json {SHORT} sched requests -t 2 -F 8 --rate 2000",
    f"bench --json {SHORT} scale page-fault -t 2 -m private-file -s 16KB --processes",
]
SMALL = {
    "sched messaging": "-g 1 -l 1",
    "sched requests": "-t 2 -F 8",
    "sched timer": "-t 2",
    "scale page-fault": "-t 2 -m shared-file -s 16KB",
    "scale mmap": "-t 2",
    "scale context-switch": "-t 2",
    "scale futex": "-t 2 -c wait",
    "scale open": "-t 2",
    "syscall fork": "-l 2",
    "syscall execve": "-l 2",
    "cache latency": "-s 16KB",
    "mem memcpy": "-f default -s 16KB",
    "mem memset": "-f default -s 16KB",
    "mem mmap": "-f demand -s 16KB",
    "futex hash": "-t 2",
    "futex wake": "-t 2",
    "futex wake-parallel": "-t 2",
    "futex requeue": "-t 2",
    "futex lock-pi": "-t 2",
    "futex waitv": "-t 2",
    # Not glibc's mutex, which ignores a wake that fails.
    "lock mutex": "-t 2 --lock futex",
    "lock rwlock": "-t 2",
    "lock cond": "-t 2",
    "epoll wait": "-t 1 -f 2",
    "epoll ctl": "-t 2 -f 2",
}


@dataclass(frozen=True)
class Case:
    line: str

    @property
    def words(self) -> list[str]:
        return shlex.split(self.line)

    @property
    def measures(self) -> bool:
        return self.words[0] in ("bench", "compare", "time")


def names_after(perfkit: str, *words: str) -> list[str]:
    listing = subprocess.check_output([perfkit, "--complete", *words, ""], text=True)
    names = [line.split("\t")[0] for line in listing.splitlines()]
    return [name for name in names if name != "all"]


def all_cases(perfkit: str) -> list[Case]:
    """The benchmarks come from the binary, so that a new one is swept unasked."""
    lines = list(COMMANDS)
    for collection in names_after(perfkit, "bench"):
        for benchmark in names_after(perfkit, "bench", collection):
            name = f"{collection} {benchmark}"
            small = SMALL.get(name, "")
            length = "-r 1" if "-l " in small else SHORT
            lines.append(f"bench --json {length} {name} {small}".strip())
    return [Case(line) for line in lines]
