#!/usr/bin/env python3
"""Measure extraction beside javac, jdeps and ArchUnit, on the sources and classes of a JDK.

The commands of one measure take turns, and each figure is the median of the rounds. It needs a Unix,
a JDK with `lib/src.zip`, and for `classes` Maven to fetch ArchUnit, unless --archunit names its jars.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MODULE = "java.desktop"
GOAL = 'Inherit(c, "java.awt.Component"), Member(c, m), Call(m, "java.lang.Object#hashCode()")'
ARCHUNIT = ["com.tngtech.archunit:archunit:1.4.1", "org.slf4j:slf4j-api:2.0.17"]

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def cost_of(command: Command) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            sys.exit(f"{command[0]} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def ratio(measure: str, value: float, target: str) -> None:
    print(f"  {measure}: {value:.3f} (target: {target})", flush=True)


@dataclass(frozen=True)
class Bench:
    rolecall: Path
    jdk: Path
    work: Path
    rounds: int
    archunit: Path | None

    def sources(self, module: str = "") -> Path:
        with zipfile.ZipFile(self.jdk / "lib" / "src.zip") as archive:
            archive.extractall(self.work / "src", [name for name in archive.namelist() if name.startswith(module)])
        return self.work / "src" / module

    def query(self, *arguments: str | Path) -> Cost:
        return cost_of([self.rolecall, "query", GOAL, "--jdk", self.jdk, *arguments])

    def cold(self, *arguments: str | Path) -> Cost:
        """With an empty cache, which it fills."""
        os.environ["ROLECALL_CACHE"] = tempfile.mkdtemp(dir=self.work)
        return self.query(*arguments)

    def compare(self, runs: dict[str, Callable[[], Cost]]) -> list[Cost]:
        rounds = [[run() for run in runs.values()] for _ in range(self.rounds)]
        medians = []
        for name, costs in zip(runs, zip(*rounds, strict=True), strict=True):
            cost = Cost(
                *(statistics.median(getattr(it, part) for it in costs) for part in ("cpu", "wall", "megabytes"))
            )
            print(f"{name}: {cost.cpu:.2f} s CPU, {cost.wall:.2f} s wall, {cost.megabytes:.0f} MB", flush=True)
            medians.append(cost)
        return medians


def source(bench: Bench) -> None:
    sources = bench.sources(MODULE)
    listing = bench.work / "files"
    listing.write_text("\n".join(f'"{path}"' for path in sources.rglob("*.java") if path.stem != "module-info"))
    javac: Command = [bench.jdk / "bin" / "javac", "-nowarn", "-proc:none", "--patch-module", f"{MODULE}={sources}"]
    javac += ["-d", bench.work / "compiled", f"@{listing}"]
    ours, theirs = bench.compare({"rolecall, cold": lambda: bench.cold(sources), "javac": lambda: cost_of(javac)})
    ratio("CPU time to javac's", ours.cpu / theirs.cpu, "at most 0.2")


def threads(bench: Bench) -> None:
    sources = bench.sources(MODULE)
    one, two = bench.compare(
        {"one thread": lambda: bench.cold(sources, "-j1"), "two threads": lambda: bench.cold(sources, "-j2")}
    )
    ratio("speed-up in wall time", one.wall / two.wall, "at least 1.7")


def classes(bench: Bench) -> None:
    image: Command = [bench.jdk / "bin" / "jimage", "extract", "--dir", bench.work / "classes"]
    cost_of([*image, "--include", f"regex:/{MODULE}/.*class", bench.jdk / "lib" / "modules"])
    folder = bench.work / "classes" / MODULE
    (folder / "module-info.class").unlink()
    jars = bench.archunit or bench.work / "archunit"
    for artifact in [] if bench.archunit else ARCHUNIT:
        cost_of(["mvn", "-q", "dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={jars}"])
    path = f"{jars / '*'}{os.pathsep}{bench.work}"
    cost_of(
        [bench.jdk / "bin" / "javac", "-cp", path, "-d", bench.work, Path(__file__).with_name("ArchUnitImport.java")]
    )
    ours, jdeps, archunit = bench.compare(
        {
            "rolecall, class files": lambda: bench.cold(folder),
            "jdeps -v": lambda: cost_of([bench.jdk / "bin" / "jdeps", "-v", folder]),
            "ArchUnit": lambda: cost_of([bench.jdk / "bin" / "java", "-cp", path, "ArchUnitImport", folder]),
        }
    )
    ratio("CPU time to jdeps's", ours.cpu / jdeps.cpu, "at most 0.5")
    ratio("CPU time to ArchUnit's", ours.cpu / archunit.cpu, "at most 0.2")
    ratio("memory to ArchUnit's", ours.megabytes / archunit.megabytes, "at most 0.333")


def edit(bench: Bench) -> None:
    sources = bench.sources(MODULE)

    def after_adding(file: str, member: str) -> Callable[[], Cost]:
        def run() -> Cost:
            path = sources / file
            before, _, after = path.read_text(encoding="utf-8").rpartition("}")
            path.write_text(f"{before}{member.replace('NEW', f'N{time.time_ns()}')}\n}}{after}", encoding="utf-8")
            return bench.query(sources)

        return run

    def after_adding_a_file() -> Cost:
        name = f"N{time.time_ns()}"
        (sources / "javax/swing" / f"{name}.java").write_text(f"package javax.swing; class {name} extends JTable {{}}")
        return bench.query(sources)

    def after_a_new_supertype(file: str) -> Callable[[], Cost]:
        def run() -> Cost:
            path = sources / file
            before, declared, after = path.read_text(encoding="utf-8").partition(f"class {path.stem} ")
            after = after.replace("implements", "implements java.util.EventListener,", 1)
            path.write_text(before + declared + after, encoding="utf-8")
            return bench.query(sources)

        return run

    edits = {
        "code added to JTable": after_adding("javax/swing/JTable.java", '{ setName("NEW"); }'),
        "a method added to JTable": after_adding("javax/swing/JTable.java", "public void NEW() {}"),
        "a method added to Component": after_adding("java/awt/Component.java", "public void NEW() {}"),
        "a class added to JTable": after_adding("javax/swing/JTable.java", "static class NEW {}"),
        "a file added": after_adding_a_file,
        "a supertype added to JTable": after_a_new_supertype("javax/swing/JTable.java"),
        "a supertype added to Component": after_a_new_supertype("java/awt/Component.java"),
    }
    cold, *warm = bench.compare({"cold": lambda: bench.cold(sources), **edits})
    for name, cost in zip(edits, warm, strict=True):
        ratio(f"{name}, CPU time to cold", cost.cpu / cold.cpu, "at most 0.2")


def scale(bench: Bench) -> None:
    everything = bench.sources()
    parts = {MODULE: [everything / MODULE], "two modules": [everything / MODULE, everything / "java.base"]}
    parts["all modules"] = [everything]

    def cold(folders: list[Path]) -> Callable[[], Cost]:
        return lambda: bench.cold(*folders)

    costs = bench.compare({name: cold(folders) for name, folders in parts.items()})
    for (name, folders), cost in zip(parts.items(), costs, strict=True):
        lines = sum(path.read_bytes().count(b"\n") for folder in folders for path in folder.rglob("*.java"))
        ratio(f"{name}, {lines} lines, CPU seconds for a million", cost.cpu / lines * 1e6, "level")
    ratio("all modules, GB", costs[-1].megabytes / 1024, "under 3")


def main() -> None:
    measures = {measure.__name__: measure for measure in (source, threads, classes, edit, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", type=Path, help="an optimised binary")
    parser.add_argument("jdk", type=Path, help="the home of JDK 25")
    parser.add_argument("--only", action="append", choices=list(measures))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--archunit", type=Path, help="a folder with the jars of ArchUnit and SLF4J")
    args = parser.parse_args()
    for name in args.only or measures:
        with tempfile.TemporaryDirectory() as work:
            measures[name](Bench(args.rolecall.resolve(), args.jdk, Path(work), args.rounds, args.archunit))


if __name__ == "__main__":
    main()
