"""Compares commands that read a trace with only decoding it.

    python3 benches/against_decoding.py ROLECALL TRACE 'mine {}' 'mine {} --null-abstraction'

The commands take turns, and the least CPU time of each counts.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys


def cost(command: list[str]) -> tuple[float, float]:
    """The CPU seconds and the peak MiB of one run."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{shlex.join(command)} ended with {child.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall")
    parser.add_argument("trace")
    parser.add_argument("commands", nargs="+", help="arguments of rolecall, with {} for the trace")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()

    info = subprocess.check_output([options.rolecall, "trace", "info", options.trace, "--format", "json"], text=True)
    found = re.search(r'"events": *(\d+)', info)
    if found is None:
        sys.exit("`trace info` gave no number of events")
    events = int(found[1])

    costs: dict[str, list[tuple[float, float]]] = {command: [] for command in ["trace info {}", *options.commands]}
    for _ in range(options.runs):
        for command, runs in costs.items():
            words = [options.trace if word == "{}" else word for word in shlex.split(command)]
            runs.append(cost([options.rolecall, *words]))

    decoding = min(costs["trace info {}"])[0]
    print(f"{events:,} events\n{'CPU s':>7} {'ratio':>6} {'M events/s':>11} {'MiB':>6}  command")
    for command, runs in costs.items():
        seconds, mib = min(runs)
        print(f"{seconds:7.2f} {seconds / decoding:6.2f} {events / seconds / 1e6:11.1f} {mib:6.0f}  {command}")


if __name__ == "__main__":
    main()
