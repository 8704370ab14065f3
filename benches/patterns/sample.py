#!/usr/bin/env python3
"""Draw a seeded sample of `rolecall patterns` reports, to be judged by reading the code.

Prints CSV with a row for each report and an empty `real` column. With --tally,
reads such a file back, with `real` filled in as yes or no, and prints the precision.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

COLUMNS = ["corpus", "instance", "confidence", "classes", "real", "note"]
PLAYERS_LISTED = 4


def reports(rolecall: str, corpus: Path) -> Iterator[dict[str, str]]:
    command = [rolecall, "patterns", str(corpus), "--format", "json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    for instance in json.loads(output)["instances"]:
        roles = []
        for role in instance["roles"]:
            classes = [player["element"].rsplit(".")[-1] for player in role["players"] if "#" not in player["element"]]
            if classes:
                more = f" +{len(classes) - PLAYERS_LISTED}" if len(classes) > PLAYERS_LISTED else ""
                roles.append(f"{role['role']}={' '.join(classes[:PLAYERS_LISTED])}{more}")
        yield {
            "corpus": corpus.name,
            "instance": instance["instance"],
            "confidence": f"{instance['confidence']:.2f}",
            "classes": "; ".join(roles),
        }


def pattern_of(report: dict[str, str]) -> str:
    return report["instance"].split(":")[0]


def draw(population: list[dict[str, str]], seed: int, size: int, cap: int) -> list[dict[str, str]]:
    random.Random(seed).shuffle(population)
    taken: Counter[str] = Counter()
    sample: list[dict[str, str]] = []
    for report in population:
        if len(sample) < size and taken[pattern_of(report)] < cap:
            taken[pattern_of(report)] += 1
            sample.append(report)
    return sorted(sample, key=lambda report: report["instance"])


def tally(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    if not rows or any(row["real"] not in ("yes", "no") for row in rows):
        sys.exit(f"{path}: every row needs yes or no in the column `real`")
    drawn = Counter(map(pattern_of, rows))
    real = Counter(pattern_of(row) for row in rows if row["real"] == "yes")
    for pattern in sorted(drawn):
        print(f"{pattern:24} {real[pattern]}/{drawn[pattern]}")
    print(f"{'all':24} {real.total()}/{drawn.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="*", help="each is analysed apart")
    parser.add_argument("--rolecall", default="rolecall", help="the binary")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--cap", type=int, default=8, help="the most reports of one pattern")
    parser.add_argument("--tally", type=Path, metavar="CSV")
    args = parser.parse_args()
    if args.tally:
        return tally(args.tally)
    if not args.corpora:
        parser.error("name a corpus, or --tally")
    population = [report for corpus in args.corpora for report in reports(args.rolecall, corpus)]
    writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(draw(population, args.seed, args.size, args.cap))


if __name__ == "__main__":
    main()
