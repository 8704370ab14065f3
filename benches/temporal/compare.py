#!/usr/bin/env python3
"""Times `rolecall trace check` on recorded open/write/close calls, beside MonPoly if it is given."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CALLS_PER_OBJECT = 20


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str | Path]) -> Measure:
    """CPU time and peak memory of one run."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return Measure(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def violations(checker: str, output: str) -> int:
    if checker == "MonPoly":
        return len(output.splitlines())
    return int(json.loads(output)["properties"][0]["violated"])


def compare(rolecall: str, monpoly: str | None, objects: int, runs: int, folder: Path) -> None:
    program: list[str | Path] = ["java", "-cp", folder, "Streams", str(objects)]
    trace, log = folder / "run.trace", folder / "run.log"
    subprocess.run([rolecall, "trace", "record", "--out", trace, "--", *program], check=True)
    check: list[str | Path] = [rolecall, "trace", "check", "--format", "json", HERE / "streams.tl"]
    commands = {"rolecall": [*check, trace]}
    if monpoly:
        subprocess.run([*program, log], check=True)
        signature, formula = folder / "streams.sig", folder / "streams.mfotl"
        signature.write_text("open(int)\nwrite(int)\nclose(int)\n")
        formula.write_text("write(s) AND ONCE close(s)\n")
        commands["MonPoly"] = [monpoly, "-sig", signature, "-formula", formula, "-log", log]
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(runs)]
    calls, events = objects * CALLS_PER_OBJECT, json.loads(rounds[0]["rolecall"].output)["events"]
    print(f"{calls:,} calls on {objects:,} objects; with returns and constructors, {events:,} recorded events")
    ours = statistics.median(one["rolecall"].seconds for one in rounds)
    for name, (_, megabytes, output) in rounds[0].items():
        found = violations(name, output)
        assert found == -(-objects // 1000), f"{name} found {found} violations"
        seconds = statistics.median(one[name].seconds for one in rounds)
        print(
            f"  {name:9} {seconds:7.3f} s {calls / seconds:12,.0f} calls/s {megabytes:6.0f} MB {seconds / ours:6.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="an optimised binary")
    parser.add_argument("--monpoly", help="MonPoly's binary; it is run on the first size only")
    parser.add_argument("--objects", type=int, nargs="+", default=[50_000, 500_000, 5_000_000])
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["javac", "-d", folder, HERE / "Streams.java"], check=True)
        for index, objects in enumerate(args.objects):
            compare(args.rolecall, None if index else args.monpoly, objects, args.runs, Path(folder))


if __name__ == "__main__":
    main()
