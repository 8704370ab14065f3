#!/usr/bin/env python3
"""Compare the facts of a library's sources with those of its class files.

Classes that only one side has (Kotlin's, or those that are not shipped) are listed and left out.
Each difference in `Call` is put under the first cause of docs/class-files.md that fits it. The exit status is 1 if
`Inherit` or `Member` differ, or if a difference has no cause.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

Rows = set[tuple[str, ...]]
Facts = dict[str, Rows]

COMPARED = ["Inherit", "Member", "Call"]
RELATIONS = [*COMPARED, "Class", "FieldRead", "FieldType", "Body", "Block", "Condition", "Computed", "Literal"]
WRAPPERS = r"java\.lang\.(Boolean|Byte|Character|Short|Integer|Long|Float|Double|Number)"
# A cause, whether source (or else a class file) has the extra call, and the callees that it accounts for.
CAUSES = [
    ("boxing", True, rf"{WRAPPERS}#(valueOf\([a-z]+\)|[a-z]+Value\(\))"),
    ("concatenation", True, r"java\.lang\.(StringBuilder|StringBuffer)#(<init>|append|toString)\(.*"),
    ("concatenation", True, r"java\.lang\.String#valueOf\(java\.lang\.Object\)"),
    ("iterator loop", True, r".*#(iterator|hasNext|next)\(\)"),
    ("instance constant", False, r"java\.util\.Objects#requireNonNull\(java\.lang\.Object\)"),
    ("ordinal switch", True, r"java\.lang\.Enum#ordinal\(\)"),
    ("concatenation", False, r"java\.lang\.(StringBuilder|StringBuffer)#(<init>|append|toString)\(.*"),
]


def facts_of(rolecall: str, path: str, options: list[str]) -> Facts:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([rolecall, "export", path, "--out", out, *options], check=True)
        facts = {}
        for relation in RELATIONS:
            with Path(out, f"{relation}.csv").open(newline="", encoding="utf-8") as table:
                facts[relation] = {tuple(row) for row in list(csv.reader(table))[1:]}
        return facts


def cause_of(call: tuple[str, ...], is_of_source: bool, other_side: set[tuple[str, str]]) -> str | None:
    caller, callee = call
    for cause, side, callees in CAUSES:
        if side == is_of_source and re.fullmatch(callees, callee):
            return cause
    return "another declarer" if (caller, name_of(callee)) in other_side else None


def flags_read(facts: Facts) -> set[tuple[str, str]]:
    """Methods and the boolean fields that they read. A constant is read only in source."""
    return {(row[0], row[1]) for row in facts["FieldRead"] if (row[1], "boolean") in facts["FieldType"]}


def testers_of_literals(facts: Facts) -> set[str]:
    """The methods with a condition that has `true` or `false` written in it."""
    literals = {value for value, kind in facts["Literal"] if kind == "boolean"}
    literals |= {value for value, operand in facts["Computed"] if operand in literals}
    around = {block: parent for block, parent, _ in facts["Block"]} | {block: of for of, block, _ in facts["Body"]}
    methods = set()
    for block, value in facts["Condition"]:
        if value in literals:
            while block in around:
                block = around[block]
            methods.add(block)
    return methods


def name_of(method: str) -> str:
    return method.partition("#")[2].partition("(")[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="the binary")
    parser.add_argument("sources")
    parser.add_argument("classes", help="a jar or a folder")
    args, options = parser.parse_known_args()
    source, compiled = (facts_of(args.rolecall, path, options) for path in (args.sources, args.classes))

    shared = source["Class"] & compiled["Class"]
    print(f"Class: {len(shared)} in both")
    for side, facts in (("source", source), ("class files", compiled)):
        for (name,) in sorted(facts["Class"] - shared):
            print(f"  left out, {side} only: {name}")
        for relation in COMPARED:
            facts[relation] = {row for row in facts[relation] if (row[0].partition("#")[0],) in shared}

    unexplained = []
    for relation in COMPARED:
        rows = source[relation]
        print(f"{relation}: {len(rows & compiled[relation])} in both, {len(rows ^ compiled[relation])} in one")
    for side, ours, theirs in (("source", source, compiled), ("class files", compiled, source)):
        for relation in ("Inherit", "Member"):
            unexplained += [f"{side} only: {relation}{row}" for row in sorted(ours[relation] - theirs[relation])]
        other_side = {(caller, name_of(callee)) for caller, callee in theirs["Call"]}
        causes = {call: cause_of(call, ours is source, other_side) for call in sorted(ours["Call"] - theirs["Call"])}
        guarded = {method for method, _ in flags_read(ours) - flags_read(theirs)} | testers_of_literals(ours)
        causes = {call: cause or ("dead code" if call[0] in guarded else None) for call, cause in causes.items()}
        for cause, count in Counter(filter(None, causes.values())).most_common():
            print(f"  Call, {side} only, {cause}: {count}")
        unexplained += [f"{side} only: Call{call}" for call, cause in causes.items() if cause is None]
    print(f"{len(unexplained)} with no cause", *unexplained, sep="\n")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
