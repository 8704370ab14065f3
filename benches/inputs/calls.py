#!/usr/bin/env python3
"""Compare the method calls in a folder of sources with those that javac finds, by file, line and callee.

Options after the JDK go to javac, such as `--patch-module java.base=SOURCES`. The exit status is 1 if a call differs.
"""

import argparse
import csv
import io
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ORACLE = Path(__file__).parents[2] / "tests" / "cases" / "source" / "oracle" / "JavacFacts.java"


class Call(NamedTuple):
    file: str
    line: str
    callee: str

    def written(self) -> tuple[str, str, str]:
        """What the source shows of it."""
        return self.file, self.line, self.callee.partition("#")[2].partition("(")[0]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="the binary")
    parser.add_argument("sources")
    parser.add_argument("jdk", type=Path)
    parser.add_argument("--classpath")
    args, options = parser.parse_known_args()
    libraries = ["--classpath", args.classpath] if args.classpath else []
    options += ["-cp", args.classpath] if args.classpath else []

    rows = output_of(args.jdk / "bin" / "java", "-Xss64m", ORACLE, args.sources, *options).splitlines()
    theirs = {Call(*row.split("\t")[1:]) for row in rows if row.startswith("Call\t") and "#<init>(" not in row}
    goal = "CallSite(_, callee, file, line, _)"
    table = output_of(args.rolecall, "query", goal, args.sources, "--jdk", args.jdk, "--format=csv", *libraries)
    ours = {Call(Path(row["file"]).name, row["line"], row["callee"]) for row in csv.DictReader(io.StringIO(table))}

    missed = theirs - ours
    answered_otherwise = {call.written() for call in ours - theirs}
    wrong = {call for call in missed if call.written() in answered_otherwise}
    for call in sorted(missed):
        print(f"{call.file}:{call.line}: {'wrong' if call in wrong else 'unresolved'}; javac has {call.callee}")
    if not theirs:
        sys.exit("javac found no call")
    print(f"{len(theirs)} calls: {1 - len(missed) / len(theirs):.2%} right, {len(wrong) / len(theirs):.2%} wrong")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
