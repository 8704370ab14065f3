"""Runs one layer rule and one cycle check with rolecall and with ArchUnit, on the same jars.

Prints what only one of them finds, and their times. Needs Maven, a JDK and Unix.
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


def compare(what: str, ours: dict[Pair, str], theirs: dict[Pair, str]) -> None:
    print(f"  {what}: rolecall {len(ours)}, ArchUnit {len(theirs)}, both {len(ours.keys() & theirs.keys())}")
    for tool, own, other in [("rolecall", ours, theirs), ("ArchUnit", theirs, ours)]:
        for pair in sorted(own.keys() - other.keys()):
            print(f"    only {tool}: {pair[0]} -> {pair[1]}: {own[pair]}")


def compare_findings(report: str, checked: str, graph: str) -> None:
    rules = {rule["id"]: rule for rule in json.loads(report)["rules"]}
    layers = {(v["symbols"][0].split("#")[0], v["symbols"][1]): v["message"] for v in rules["layers"]["violations"]}
    compare("class pairs against the layers", layers, {(a, b): why for a, b, why in rows(checked, "layer")})

    tangles = rules["cycles"]["tangles"]
    edges = {(edge["from"], edge["to"]): f"{edge['uses']} uses" for tangle in tangles for edge in tangle["edges"]}
    uses = {(package(a), package(b)): why for a, b, why in rows(graph, "uses") if package(a) != package(b)}
    compare("package edges on a cycle", edges, tangled(uses))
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
    compare_findings(ours[0].output, theirs[0].output, run([*peer, "graph", jar]).output)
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
