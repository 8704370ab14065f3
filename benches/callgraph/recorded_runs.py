"""Holds `MayCall` against recorded runs of three programs, beside Tai-e and WALA.

Only calls between a program's own methods count. Recall is the share of the calls that ran which a call graph has.
The hierarchy's edges are `Call`, and each method that overrides its callee. Beside the peers, methods go by class and
name, a lambda's body counts for the method around it, and static initialisers are left out, as neither peer has edges
to them. Times are CPU seconds from start to answer, without a cache. Needs Maven, a JDK and Unix.
"""

import argparse
import csv
import io
import os
import re
import resource
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The main class and its arguments, by the name of the jar.
PROGRAMS = {
    "antlr": ["antlr.Tool", f"{HERE}/inputs/calc.g"],
    "javacc": ["org.javacc.parser.Main", f"{HERE}/inputs/calc.jj"],
    "h2": ["org.h2.tools.RunScript", "-url", "jdbc:h2:./shop", "-script", f"{HERE}/inputs/shop.sql"],
}
PEERS = {"Tai-e": "TaiePeer", "WALA": "WalaPeer"}

OWN = "Method(a), Method(b)"
# A trace names the call of a lambda by the abstract method that it implements.
RAN = f"CallEvent(_event, b, _), EventCaller(_event, a, _, _, _), {OWN}, !Abstract(a), !Abstract(b)"
HIERARCHY = f"(Call(a, b) ; Call(a, _declared), Override(b, _declared)), {OWN}"

Edges = set[tuple[str, str]]


@dataclass
class Run:
    output: str
    seconds: float


def run(command: list[str], folder: Path, timeout: float | None = None) -> Run:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=timeout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Run(done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def query(rolecall: str, goal: str, jar: Path, folder: Path, *options: str) -> tuple[Edges, float]:
    done = run([rolecall, "query", goal, str(jar), "--no-cache", "--format", "csv", *options], folder)
    return {(row["a"], row["b"]) for row in csv.DictReader(io.StringIO(done.output))}, done.seconds


def reached(edges: Edges, start: str) -> Edges:
    """The edges that start at a method which `start` reaches."""
    callees = defaultdict(list)
    for caller, callee in edges:
        callees[caller].append(callee)
    seen, waiting = {start}, [start]
    while waiting:
        new = set(callees[waiting.pop()]) - seen
        seen |= new
        waiting += new
    return {edge for edge in edges if edge[0] in seen}


def by_name(edges: Edges) -> Edges:
    return {(a.partition("(")[0], b.partition("(")[0]) for a, b in edges if "#<clinit>" not in b}


def as_written(output: str) -> Edges:
    """A peer's edges, with the methods that the compiler added taken out."""
    edges = {(a, b) for _, a, b in (line.split("\t") for line in output.splitlines() if line.startswith("edge\t"))}
    added = re.compile(r".*#access\$\d+|wala\.lambda.*")
    behind = defaultdict(set)
    for caller, callee in edges:
        if added.fullmatch(caller):
            behind[caller].add(callee)
    for _ in range(2):
        edges |= {(caller, target) for caller, callee in edges for target in behind[callee]}

    def enclosing(method: str) -> str:
        special = {"new": "<init>", "static": "<clinit>"}
        return re.sub(r"#lambda\$(\w+)\$\d+", lambda found: "#" + special.get(found[1], found[1]), method)

    return {(enclosing(caller), callee) for caller, callee in edges}


def recall(found: Edges, ran: Edges) -> str:
    return f"{len(found & ran) / len(ran):.2%}"


def show(tool: str, found: Edges, ran: Edges, seconds: float, ours: float) -> None:
    print(f"  {tool:9}{recall(found, ran):>8}{len(found):9,} edges{seconds:8.1f} s{seconds / ours:6.0f} x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--timeout", type=float, default=1800, help="seconds for each run of a peer")
    parser.add_argument("--missed", action="store_true", help="list the calls that ran and that MayCall lacks")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fetch = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}/jars", "-Dmdep.stripVersion"]
        run(["mvn", "-q", "-f", str(HERE / "pom.xml"), *fetch], folder)
        tools = os.pathsep.join([".", *(str(jar) for jar in folder.glob("jars/*.jar") if jar.stem not in PROGRAMS)])
        for peer in options.peers:
            run(["javac", "-proc:none", "-cp", tools, "-d", ".", str(HERE / f"{PEERS[peer]}.java")], folder)

        for program in options.programs:
            jar, command = folder / "jars" / f"{program}.jar", PROGRAMS[program]
            run(
                [options.rolecall, "trace", "record", "--out", "run.rct", "--", "java", "-cp", str(jar), *command],
                folder,
            )
            ran, _ = query(options.rolecall, RAN, jar, folder, "--trace", "run.rct")
            hierarchy, _ = query(options.rolecall, HIERARCHY, jar, folder)
            found, seconds = query(options.rolecall, f"MayCall(a, b), {OWN}", jar, folder)
            live = reached(found, f"{command[0]}#main(java.lang.String[])")
            print(f"{program}: {len(ran):,} calls ran, and MayCall has {recall(found, ran)}")
            print(f"  {len(found):,} edges, {len(found) / len(hierarchy):.2f} of the hierarchy's {len(hierarchy):,}")
            plain = {edge for edge in found if "#<clinit>" not in edge[1]}
            print(
                f"  {len(plain) / len(hierarchy):.2f} without those to static initialisers, which the hierarchy lacks"
            )
            print(f"  main reaches {len(live):,}, {len(live) / len(hierarchy):.2f}, with {recall(live, ran)}")
            for caller, callee in sorted(ran - found) if options.missed else []:
                print(f"  missed {caller} -> {callee}")

            show("rolecall", by_name(live), by_name(ran), seconds, seconds)
            for peer in options.peers:
                try:
                    done = run(["java", "-cp", tools, PEERS[peer], str(jar), command[0]], folder, options.timeout)
                except subprocess.TimeoutExpired:
                    print(f"  {peer:9}no answer in {options.timeout:.0f} s", flush=True)
                    continue
                show(peer, as_written(done.output), by_name(ran), done.seconds, seconds)


if __name__ == "__main__":
    main()
