"""Compares a Java program under `trace record` with its plain run. Linux only.

    python3 benches/recording.py ROLECALL -- java -cp CLASS_PATH org.junit.runner.JUnitCore org.junit.tests.AllTests

The two take turns, and the least CPU time of each counts. It takes in the process that rewrites the classes.
"""

import argparse
import ctypes
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Run(NamedTuple):
    seconds: float
    status: int
    last_line: str


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str]) -> Run:
    before = children_seconds()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False)
    try:
        while True:
            os.wait()
    except ChildProcessError:
        lines = done.stdout.decode(errors="replace").strip().splitlines()
        return Run(children_seconds() - before, done.returncode, lines[-1] if lines else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall")
    parser.add_argument("command", nargs="+", help="`java` and its arguments, after `--`")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    # The rewriter outlives its JVM, and its time counts only if we inherit it.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "run.rct")
        record = [options.rolecall, "trace", "record", "--out", str(trace), "--"]
        # The first recording compiles the recorder.
        run([*record, options.command[0], "-version"])
        rounds = [(run(options.command), run([*record, *options.command])) for _ in range(options.runs)]
        info = json.loads(subprocess.check_output([options.rolecall, "trace", "info", trace, "--format", "json"]))[0]
        size = trace.stat().st_size

    plain, traced = (min(runs) for runs in zip(*rounds, strict=True))
    for name, (seconds, status, last_line) in [("plain", plain), ("traced", traced)]:
        print(f"{name:7}{seconds:6.1f} s {seconds / plain.seconds:5.2f}  status {status}  {last_line}")
    events = info["events"]
    print(f"{events:,} events of {size / max(events, 1):.1f} bytes; at most {info['most_alive']:,} objects alive")


if __name__ == "__main__":
    main()
