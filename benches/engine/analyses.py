#!/usr/bin/env python3
"""Run analyses of the FlowLog benchmark beside other engines, and compare the sizes that they print.

PROGRAMS has NAME.dl, as programs/oracle/souffle of flowlog-rs/flowlog-bench does. INPUTS has a folder NAME for each.
A peer is a command with {name}, {program} and {inputs} in it, which prints a line `relation<TAB>rows` for each output.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float
    sizes: dict[str, str]


def run(command: list[str]) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command)} failed")
    sizes = dict(line.lower().split("\t") for line in output.splitlines() if line.count("\t") == 1)
    return Run(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024, sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall")
    parser.add_argument("programs", type=Path)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    peers = dict(peer.split("=", 1) for peer in args.peer)
    ratios: dict[str, list[float]] = {peer: [] for peer in peers}
    titles = [f"{peer} ÷ ours\t{peer} MiB" for peer in peers]
    print("analysis", "CPU s", "MiB", *titles, "two threads", "serial share", sep="\t")
    for inputs in sorted(path for path in args.inputs.iterdir() if path.is_dir()):
        program = args.programs / f"{inputs.name}.dl"
        ours = [args.rolecall, "run", str(program), "-F", str(inputs), "-D", "-", "-w", "-j"]
        commands = {"one": [*ours, "1"], "two": [*ours, "2"]}
        for peer, command in peers.items():
            commands[peer] = [
                word.format(name=inputs.name, program=program, inputs=inputs) for word in shlex.split(command)
            ]
        turns = [{name: run(command) for name, command in commands.items()} for _ in range(args.runs)]
        best = {name: min((turn[name] for turn in turns), key=lambda it: it.wall) for name in commands}
        one, cells = best["one"], []
        if not one.sizes or any(it.sizes != one.sizes for it in best.values()):
            sys.exit(f"{inputs.name}: the sizes differ: { ({name: it.sizes for name, it in best.items()}) }")
        for peer in peers:
            ratios[peer].append(best[peer].cpu / one.cpu)
            cells += [f"{ratios[peer][-1]:.1f}", f"{best[peer].mebibytes:.0f}"]
        gain = one.wall / best["two"].wall
        # By Amdahl's law.
        serial = max(0.0, 2 / gain - 1)
        print(inputs.name, f"{one.cpu:.2f}", f"{one.mebibytes:.0f}", *cells, f"{gain:.2f}", f"{serial:.0%}", sep="\t")
    for peer, own in ratios.items():
        print(f"geometric mean of {peer} ÷ ours: {statistics.geometric_mean(own):.2f}")


if __name__ == "__main__":
    main()
