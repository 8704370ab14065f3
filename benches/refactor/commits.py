#!/usr/bin/env python3
"""Runs `refactor check` on real commits, and counts the fixes found and the false alarms.

A list is CSV with the columns repository, commit, behaviour (`changed` or `same`) and, for a Gradle build, the
libraries to fetch. The labels of commits.csv and other-shapes.csv are model-labelled, from the commits.
"""

import argparse
import csv
import hashlib
import json
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
POM = "<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>{}"


def export(repository: Path, revision: str, folder: Path, tests_of: str = "") -> Path:
    """The files of a revision that the clone has, with the test sources of `tests_of` if that is given."""
    if folder.exists():
        return folder

    def listing(commit: str) -> list[list[str]]:
        text = subprocess.check_output(["git", "-C", repository, "ls-tree", "-rz", commit], text=True)
        return [entry.split(maxsplit=3)[2:] for entry in text.split("\0") if entry.startswith("100")]

    files = [entry for entry in listing(revision) if not (tests_of and "src/test/" in entry[1])]
    files += [entry for entry in listing(tests_of) if "src/test/" in entry[1]] if tests_of else []
    names = "".join(f"{blob}\n" for blob, _ in files).encode()
    blobs = subprocess.check_output(["git", "-C", repository, "cat-file", "--batch"], input=names)
    at = 0
    for _, path in files:
        end = blobs.index(b"\n", at)
        head, at = blobs[at:end].split(), end + 1
        if head[1] != b"missing":
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(blobs[at : at + int(head[2])])
            at += int(head[2]) + 1
    return folder


def download(rolecall: Path, folder: Path, work: Path) -> None:
    """Has Maven fetch the libraries, once for each set of them."""
    poms = "".join(pom.read_text(errors="replace") for pom in sorted(folder.glob("**/pom.xml")))
    declared = re.findall(r"(?s)<parent>.*?</parent>|<dependency>.*?</dependency>", poms)
    mark = work / f"fetched-{hashlib.sha256(repr(declared).encode()).hexdigest()[:16]}"
    if declared and not mark.exists():
        subprocess.run([rolecall, "resolve", folder, "--no-wrapper"], capture_output=True, check=False)
        mark.touch()


def download_named(libraries: str, work: Path) -> None:
    """Has Maven fetch the libraries of a Gradle build, whose own Gradle may be too old to run."""
    folder = work / f"named-{hashlib.sha256(libraries.encode()).hexdigest()[:16]}"
    if not folder.exists():
        folder.mkdir()
        named = "".join(DEPENDENCY.format(*library.split(":")) for library in libraries.split())
        (folder / "pom.xml").write_text(POM.format(f"<dependencies>{named}</dependencies></project>"))
        subprocess.run(["mvn", "-q", "dependency:resolve"], cwd=folder, check=False, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", type=Path)
    parser.add_argument("clones", help="where the git repositories are, such as 'corpora/{owner}/{name}'")
    parser.add_argument("work", type=Path, help="keeps the exported versions and the reports")
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("commits.csv"))
    parser.add_argument("--old-tests", action="store_true", help="check only the fixes, without their own new tests")
    parser.add_argument("--only", default="", help="a regular expression for the rows to run")
    parser.add_argument("--prepare", action="store_true", help="export and download, and check nothing")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    counts: Counter[tuple[str, str]] = Counter()
    # In the order of their hashes, so that a run that is cut short is a fair sample.
    for row in sorted(csv.DictReader(options.list.open()), key=lambda row: row["commit"]):
        if not re.search(options.only, ",".join(row.values())) or (options.old_tests and row["behaviour"] == "same"):
            continue
        owner, project = row["repository"].split("/")
        commit, repository = row["commit"], Path(options.clones.format(owner=owner, name=project))
        place, name = options.work / commit[:8], "after-old-tests" if options.old_tests else "after"
        before = export(repository, f"{commit}^", place / "before")
        after = export(repository, commit, place / name, f"{commit}^" if options.old_tests else "")
        if row.get("libraries"):
            download_named(row["libraries"], options.work)
        else:
            for folder in [before, after]:
                download(options.rolecall, folder, options.work)
        if options.prepare:
            continue
        start = time.monotonic()
        command = [options.rolecall, "refactor", "check", before, after, "--format", "json"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        (place / f"{name}.txt").write_text(run.stdout + run.stderr)
        verdict = json.loads(run.stdout)["verdict"] if run.stdout else "error"
        counts[row["behaviour"], verdict] += 1
        print(row["repository"], commit[:8], row["behaviour"], verdict, f"{time.monotonic() - start:.0f} s", flush=True)
    for (behaviour, verdict), count in sorted(counts.items()):
        print(f"{behaviour}: {count} {verdict}")


if __name__ == "__main__":
    main()
