#!/usr/bin/env python3
"""Draw a seeded sample of the reports of `rolecall patterns`, to be judged by reading the code.

PLACES is CSV with the columns repository, commit and folder, so a sample can name the places of the next.
The sample is a label file (see labels.py) with no verdicts. It does not show confidence or evidence.
"""

import argparse
import csv
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from labels import Place, instances_at, read_labels

COLUMNS = ["repository", "commit", "folder", "pattern", "class", "verdict", "instance", "roles", "reason"]
VERDICTS = ["plays", "arguable", "does-not-play"]
PLAYERS_LISTED = 4


def roles_of(instance: dict[str, Any]) -> str:
    listed = ((role["role"], role["players"][:PLAYERS_LISTED]) for role in instance["roles"] if role["players"])
    return "; ".join(
        f"{role}={' '.join(it['element'].split('(')[0].split('.')[-1] for it in own)}" for role, own in listed
    )


def tally(path: Path) -> None:
    labels = list(read_labels(path))
    if not labels or any(label.verdict not in VERDICTS for label in labels):
        sys.exit(f"{path}: every row needs one of the verdicts {', '.join(VERDICTS)}")
    counts = Counter((name, label.verdict) for label in labels for name in (label.pattern, "all"))
    print(f"{'':24}", *VERDICTS)
    for name in [*sorted({label.pattern for label in labels}), "all"]:
        print(f"{name:24}", *(f"{counts[name, verdict]:{len(verdict)}}" for verdict in VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", type=Path)
    parser.add_argument("--tally", action="store_true", help="count the verdicts in PLACES, which is a judged sample")
    parser.add_argument("--rolecall", default="rolecall", help="the binary")
    parser.add_argument("--clones", default="corpora/{owner}/{name}", help="where the git repositories are")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=100)
    args = parser.parse_args()
    if args.tally:
        return tally(args.places)
    with args.places.open(newline="", encoding="utf-8") as file:
        places = sorted({Place(row["repository"], row["commit"], row["folder"]) for row in csv.DictReader(file)})
    reports = [
        [*place, it["pattern"], "", "", it["instance"], roles_of(it), ""]
        for place in places
        for it in instances_at(args.rolecall, place, args.clones, [])
    ]
    drawn = random.Random(args.seed).sample(reports, min(args.size, len(reports)))
    print(f"{len(drawn)} of {len(reports)} reports", file=sys.stderr)
    csv.writer(sys.stdout, lineterminator="\n").writerows([COLUMNS, *sorted(drawn)])


if __name__ == "__main__":
    main()
