"""Says whether the outcome of a run with a fault is allowed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from cases import FILES, RESULTS, Case
from runner import Outcome

# These differ between two clean runs, or say where a value came from.
FREE_KEYS = {"time", "invocation", "source", "padding_reason", "note"}
# The parts of a bench record that do not depend on timing.
STEADY_KEYS = ("kind", "benchmark", "workload", "status", "params", "machine", "headline")
TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")
BROKEN_RUN = "gave a figure from a broken run"


def records(text: str) -> list[Any]:
    if text and not text.endswith("\n"):
        raise ValueError("the last line is torn")
    # A writer that cannot read the end of its file adds a blank line.
    return [json.loads(line) for line in text.splitlines() if line]


def wrong_values(clean: Any, got: Any, path: str = "") -> Iterator[str]:
    """A value may become null, and a source may go; nothing else may change."""
    if got is None:
        return
    if isinstance(clean, dict) and isinstance(got, dict):
        if path.endswith(".sources"):
            # For cpuid they map a source to its CPUs, which "cpus" has too.
            clean = {key: value for key, value in clean.items() if isinstance(value, int)}
            got = {key: got.get(key) for key in clean}
        elif got.get("id", "") is None:
            # A core's other fields depend on the kind of its id.
            got = {key: got.get(key) for key in clean}
        for key in sorted((clean.keys() | got.keys()) - FREE_KEYS):
            yield from wrong_values(clean.get(key), got.get(key, "absent"), f"{path}.{key}")
    elif isinstance(clean, list) and isinstance(got, list):
        if len(clean) != len(got):
            yield f"{path} has {len(got)} entries, not {len(clean)}"
            return
        for index, pair in enumerate(zip(clean, got)):
            yield from wrong_values(*pair, f"{path}[{index}]")
    elif clean != got:
        yield f"{path} is {got!r}, not {clean!r}"


def steady(record: dict[str, Any]) -> dict[str, Any]:
    if record["kind"] == "bench":
        headline = record.get("metrics", {}).get(record.get("headline"), {})
        has_figure = (headline.get("value") or 0) > 0
        return {key: record.get(key) for key in STEADY_KEYS} | {"has a figure": has_figure}
    if "rows" in record:
        return {"rows": len(record["rows"])}
    return record


def wrong_records(clean: str, got: str) -> Iterator[str]:
    yield from wrong_values([*map(steady, records(clean))], [*map(steady, records(got))])


def check_answer(case: Case, clean: Outcome, got: Outcome) -> Iterator[str]:
    if "--json" in case.words:
        yield from wrong_records(clean.stdout, got.stdout)
    elif got.stdout != clean.stdout:
        yield "the output differs from the clean run's"
    yield from wrong_records(clean.results, got.results)
    if TIME.sub("", got.page) != TIME.sub("", clean.page):
        yield "the page differs from the clean run's"


def check_error(case: Case, clean: Outcome, got: Outcome) -> Iterator[str]:
    # compare quotes, indented, what a failed command said.
    lines = [line for line in got.stderr.splitlines() if not line.startswith("  ")]
    lines = [line for line in lines if line not in clean.stderr.splitlines()]
    if got.status != 1:
        yield f"status {got.status}"
    elif case.words[0] == "test" and not lines and "FAIL" in got.stdout.upper():
        return  # The fault was in a self-test, whose row says so.
    elif len(lines) != 1 or not lines[0].startswith("perfkit: "):
        yield f"{len(lines)} error lines"
    if "--json" in case.words:
        records(got.stdout)


def count_figures(text: str) -> int:
    return sum(record.get("status") == "ok" for record in records(text))


def problems(case: Case, clean: Outcome, got: Outcome, lost_work: bool) -> Iterator[str]:
    if got.orphans:
        yield "left a process behind"
    if got.status is None:
        yield "hung"
        return
    if got.status < 0:
        yield f"died of signal {-got.status}"
        return
    try:
        if not got.results.startswith(FILES[RESULTS]):
            yield "lost saved records"
        records(got.results)
        check = check_answer if got.status == clean.status else check_error
        yield from check(case, clean, got)
        if case.words[0] == "bench" and lost_work:
            if count_figures(got.stdout) == count_figures(clean.stdout):
                yield BROKEN_RUN
    except ValueError as error:
        yield f"wrote a damaged record: {error}"
