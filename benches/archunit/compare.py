"""Runs one layer rule and one cycle check with rolecall and with ArchUnit, on the same jars.

Prints what only one of them finds, by cause, and their times. Needs Maven, a JDK and Unix.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Each layer may use those after it. The orders are plausible, and not the projects' own, so that there is much to find.
LIBRARIES = {
    "jackson-databind": ("com.fasterxml.jackson.databind", "module ext deser ser jsontype node introspect type util"),
    "h2": ("org.h2", "tools server jdbc command engine expression table index mvstore store value util"),
    "guava": ("com.google.common", "eventbus graph cache util reflect io hash math collect primitives base"),
}

# The uses that rolecall counts and ArchUnit does not.
CAUSES = {
    "constant": "an inlined constant",
    "local": "the type of a local variable",
    "array": "a new array",
    "catch": "a caught exception",
    "call": "a static method, which ArchUnit counts for the class that inherits it",
    "read": "a field, which ArchUnit counts for the class that inherits it",
    "write": "a field, which ArchUnit counts for the class that inherits it",
}

Pair = tuple[str, str]


@dataclass
class Run:
    output: str
    cpu: float
    wall: float


def run(command: list[str]) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - start
    if done.returncode > 1 or not done.stdout:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Run(done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)


def package(name: str) -> str:
    return name.rpartition(".")[0]


def rows(output: str, kind: str) -> list[list[str]]:
    return [line.split("\t")[1:] for line in output.splitlines() if line.startswith(kind + "\t")]


def tangled(edges: dict[Pair, str]) -> dict[Pair, str]:
    """The edges that lie on a cycle."""
    reach: dict[str, set[str]] = defaultdict(set)
    for origin, target in edges:
        reach[origin].add(target)
    for middle in list(reach):
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {edge: why for edge, why in edges.items() if edge[0] in reach[edge[1]]}


def compare(what: str, ours: set[Pair], theirs: dict[Pair, str], usages: dict[Pair, set[str]]) -> None:
    print(f"  {what}: rolecall {len(ours)}, ArchUnit {len(theirs)}, both {len(ours & theirs.keys())}")
    differences: dict[str, list[Pair]] = defaultdict(list)
    for pair in sorted(ours - theirs.keys()):
        differences["only rolecall: " + "; ".join(sorted({CAUSES.get(use, use) for use in usages[pair]}))].append(pair)
    for pair in sorted(theirs.keys() - ours):
        is_switch = re.search(r"\.ordinal\(\)>|\$\d+\.<clinit>", theirs[pair])
        differences["only ArchUnit: " + ("javac's code for a switch on an enum" if is_switch else theirs[pair])].append(
            pair
        )
    for cause, pairs in sorted(differences.items()):
        print(f"    {len(pairs)} {cause}, such as {' -> '.join(pairs[0])}")


def compare_findings(report: str, dependencies: str, checked: str, graph: str) -> None:
    usages: dict[Pair, set[str]] = defaultdict(set)
    for row in json.loads(dependencies):
        origin, target = row["origin"], row["target"].rstrip("[]")
        usages[origin, target].add(row["usage"])
        usages[package(origin), package(target)].add(row["usage"])
    rules = {rule["id"]: rule for rule in json.loads(report)["rules"]}
    layers = {(found["symbols"][0].split("#")[0], found["symbols"][1]) for found in rules["layers"]["violations"]}
    compare("class pairs against the layers", layers, {(a, b): why for a, b, why in rows(checked, "layer")}, usages)

    tangles = rules["cycles"]["tangles"]
    edges = {(edge["from"], edge["to"]) for tangle in tangles for edge in tangle["edges"]}
    uses = {(package(a), package(b)): why for a, b, why in rows(graph, "uses") if package(a) != package(b)}
    usages.update({edge: {"ArchUnit has the edge, but not the rest of its cycle"} for edge in uses})
    compare("package edges on a cycle", edges, tangled(uses), usages)
    cycles = [re.findall(r"Slice (\S+)", cycle) for (cycle,) in rows(checked, "cycle")]
    covered = sum(all(step in edges for step in pairwise(cycle)) for cycle in cycles)
    cut = sum(edge["cut"] for tangle in tangles for edge in tangle["edges"])
    print(
        f"  ArchUnit's cycles inside rolecall's {len(tangles)} tangles: {covered} of {len(cycles)}; edges to cut: {cut}"
    )


def measure(name: str, rolecall: str, work: Path, runs: int) -> None:
    root, names = LIBRARIES[name]
    layers = [f"{root}.{layer}.." for layer in names.split()]
    jar = str(next(work.glob(f"{name}-[0-9]*.jar")))
    config = work / "rolecall.toml"
    tables = "".join(f'[[layer]]\nname = "{layer}"\nclasses = ["{layer}"]\n' for layer in layers)
    config.write_text(f"version = 1\n[[cycles]]\n{tables}", encoding="utf-8")
    tools = [str(path) for path in work.glob("*.jar") if path.name.startswith(("archunit", "slf4j"))]
    peer = ["java", "-cp", os.pathsep.join([str(work), *tools]), "Peer"]
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(run([rolecall, "check", jar, "--config", str(config), "--no-cache", "--format", "json"]))
        theirs.append(run([*peer, "check", jar, *layers]))
    print(Path(jar).name)
    goal = "checks.dependencies.dependency(origin, _, target, usage, _, _)"
    dependencies = run([rolecall, "query", goal, jar, "--no-cache", "--format", "json"]).output
    compare_findings(ours[0].output, dependencies, theirs[0].output, run([*peer, "graph", jar]).output)
    for clock in ["cpu", "wall"]:
        own, other = (min(getattr(one, clock) for one in side) for side in (ours, theirs))
        print(f"  {clock}: rolecall {own:.2f} s, ArchUnit {other:.2f} s, ratio {own / other:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="an optimised binary")
    parser.add_argument("--only", choices=list(LIBRARIES), action="append", help="just this library")
    parser.add_argument("--runs", type=int, default=3, help="runs of each tool, in turns; the fastest counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        fetch = ["mvn", "-q", "-f", str(HERE / "pom.xml"), "dependency:copy-dependencies", f"-DoutputDirectory={work}"]
        subprocess.run(fetch, check=True)
        subprocess.run(["javac", "-proc:none", "-cp", f"{work}/*", "-d", work, str(HERE / "Peer.java")], check=True)
        for name in options.only or LIBRARIES:
            measure(name, options.rolecall, Path(work), options.runs)


if __name__ == "__main__":
    main()
