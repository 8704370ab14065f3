#!/usr/bin/env python3
"""Runs `confirm` on the labelled candidates of real libraries, and gives the precision after each stage.

The labels are those of benches/patterns/labels/candidates.csv, which are model-labelled. Only the patterns that have
a behaviour count, and a candidate that is labelled arguable does not.
"""

import argparse
import csv
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LABELS = ROOT / "benches" / "patterns" / "labels" / "candidates.csv"
PATTERNS = {path.stem for path in (ROOT / "rules" / "patterns").glob("*/*.tl")}


def instances(command: list[str | Path], log: Path) -> dict[str, dict[str, Any]]:
    with log.open("w") as errors:
        output = subprocess.run([*command, "--format", "json"], stdout=subprocess.PIPE, stderr=errors, check=True)
    return {instance["instance"]: instance for instance in json.loads(output.stdout)["instances"]}


def stages_passed(instance: dict[str, Any]) -> list[str]:
    is_rejected = any(reason["name"] == "behavior_absent" for reason in instance["reasons"])
    passed = {
        "structure": True,
        "model": not is_rejected,
        "not refuted": not is_rejected and instance["dynamic"] != "refuted",
        "confirmed": instance["dynamic"] == "confirmed",
    }
    return [stage for stage, has_passed in passed.items() if has_passed]


def report(name: str, counts: Counter[tuple[str, bool]]) -> None:
    for stage in ["structure", "model", "not refuted", "confirmed"]:
        true, false = counts[stage, True], counts[stage, False]
        shares = [counts[stage, label] / max(counts["structure", label], 1) for label in (True, False)]
        print(
            f"{name:28} {stage:12} true {true:3} ({shares[0]:4.0%})  false {false:3} ({shares[1]:4.0%})"
            f"  precision {true / max(true + false, 1):.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", type=Path)
    parser.add_argument("logs", type=Path, help="a folder for what each run says of each candidate")
    parser.add_argument("checkouts", nargs="+", help="OWNER/NAME=FOLDER: at the labelled commit, libraries fetched")
    options = parser.parse_args()
    options.logs.mkdir(parents=True, exist_ok=True)
    rows = [row for row in csv.DictReader(LABELS.open()) if row["pattern"] in PATTERNS and row["verdict"] != "arguable"]
    total: Counter[tuple[str, bool]] = Counter()
    for repository, folder in (checkout.split("=") for checkout in options.checkouts):
        labels = {row["instance"]: row["verdict"] == "plays" for row in rows if row["repository"] == repository}
        log, flags = options.logs / f"{Path(folder).name}.txt", [folder, "--all", "--no-tests"]
        found = instances([options.rolecall, "patterns", *flags, "--structure-only"], log)
        chosen = [f"--instance={name}" for name in labels if name in found]
        counts: Counter[tuple[str, bool]] = Counter()
        for name, instance in instances([options.rolecall, "confirm", *flags, "--verbose", *chosen], log).items():
            counts.update((stage, labels[name]) for stage in stages_passed(instance))
        report(repository, counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
