#!/usr/bin/env python3
"""Counts the candidates left after each stage (ePAD's Table V), and times the static stage, beside SPIN if asked."""

import argparse
import csv
import io
import resource
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

RULES = Path(__file__).resolve().parents[2] / "rules" / "patterns"

Rows = list[dict[str, str]]


def timed(command: list[str | Path], folder: Path | None = None) -> tuple[float, str]:
    """CPU seconds and output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def instances(table: str) -> Rows:
    return list({row["instance"]: row for row in csv.DictReader(io.StringIO(table))}.values())


def beside_spin(rolecall: str, program: Path, stage_seconds: float, sample: int) -> None:
    ours = instances(timed([rolecall, "behavior", program, "--format", "csv"])[1])
    outcomes = {row["instance"]: row["outcome"] for row in ours}
    seconds = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed([rolecall, "behavior", program, "--format", "promela", "--out", folder])
        models = sorted(folder.glob("*.pml"))
        for model in models[:: max(1, len(models) // sample)]:
            steps: list[list[str | Path]] = [
                ["spin", "-a", model],
                ["cc", "-w", "-o", "pan", "pan.c"],
                ["./pan", "-a", "-w18"],
            ]
            runs = [timed(step, folder) for step in steps]
            instance = model.read_text().split()[1]
            assert ("errors: 0" not in runs[-1][1]) == (outcomes[instance] == "shown"), f"SPIN differs on {instance}"
            seconds.append(sum(run[0] for run in runs))
    each, theirs = stage_seconds / len(ours), statistics.median(seconds)
    print(
        f"  a candidate: {each * 1000:.2f} ms; SPIN agrees on {len(seconds)}, in {theirs:.2f} s each ({theirs / each:.0f}x)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="an optimised binary")
    parser.add_argument("programs", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--spin", type=int, default=0, metavar="N", help="give about N models a program to SPIN too")
    parser.add_argument("--confirm", action="store_true", help="run the dynamic stage too")
    args = parser.parse_args()
    columns: dict[str, list[Counter[str]]] = {}
    for program in args.programs:
        patterns: list[str | Path] = [args.rolecall, "patterns", program, "--format", "csv"]
        timed(patterns)  # Fills the cache, so that extraction does not hide the stage.
        rounds = [(timed([*patterns, "--structure-only"]), timed(patterns)) for _ in range(args.runs)]
        structure, both = (statistics.median(one[at][0] for one in rounds) for at in (0, 1))
        print(
            f"{program.name}: structure {structure:.3f} s, with the static stage {both:.3f} s ({both / structure:.2f}x)"
        )
        stages = [instances(run[1]) for run in rounds[0]]
        if args.spin:
            # At least a hundredth of the run, as a smaller difference is noise.
            beside_spin(args.rolecall, program, max(both - structure, both / 100), args.spin)
        if args.confirm:
            seconds, table = timed([args.rolecall, "confirm", program, "--format", "csv"])
            print(f"  confirm {seconds:.0f} s")
            stages.append([row for row in instances(table) if row["dynamic"] != "refuted"])
        behaving = {path.stem for path in RULES.rglob("*.tl")}
        columns[program.name] = [
            Counter(row["pattern"] for row in rows if row["pattern"] in behaving) for rows in stages
        ]
    print("\n| Pattern |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for pattern in sorted({pattern for stages_of in columns.values() for pattern in stages_of[0]}):
        cells = ("/".join(str(stage[pattern]) for stage in stages_of) for stages_of in columns.values())
        print(f"| {pattern} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
