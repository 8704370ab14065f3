"""Holds `FlowsTo` against PointerBench (github.com/secure-software-engineering/PointerBench, by Späth et al.).

Each case names a variable, those that may be its aliases, and those that may not. Two variables count as aliases if one
`new` flows to both.
"""

import argparse
import csv
import io
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

TEST = re.compile(r'Benchmark\s*\.test\(\s*"([^"]+)",(.*?)\);', re.DOTALL)
GOAL = """CallSite(_, "Benchmark#use", _, line, _site), Argument(_site, 0, _value), CallKind(new, "new"), FlowsTo(new, _value)"""


def listed(key: str, expectation: str) -> set[str]:
    lists = re.findall(rf"\b{key}:\[(.*?)\]", expectation)
    return {name.strip() for names in lists for name in names.split(",")} - {""}


def objects(rolecall: str, sources: Path, case: Path, text: str) -> dict[int, set[str]]:
    """The objects that reach the probe on each line of `text`."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(sources / "benchmark", Path(folder, "benchmark"))
        Path(folder, case.name).write_text(text)
        done = subprocess.run(
            [rolecall, "query", GOAL, folder, "--format", "csv"], capture_output=True, text=True, check=True
        )
    found: dict[int, set[str]] = {}
    for row in csv.DictReader(io.StringIO(done.stdout)):
        found.setdefault(int(row["line"]), set()).add(row["new"])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall")
    parser.add_argument("sources", type=Path, help="PointerBench's src")
    options = parser.parse_args()

    aliases = missed = others = false = 0
    for case in sorted(options.sources.rglob("*.java")):
        text = case.read_text("latin-1")
        if not (test := TEST.search(text)):
            continue
        may = listed("mayAlias", test[2])
        may_not = listed("notMayAlias", test[2]) - may
        names = sorted({test[1]} | may | may_not)
        probes = "".join(f"\nBenchmark.use({name});" for name in names) + "\n"
        found = objects(options.rolecall, options.sources, case, text[: test.start()] + probes + text[test.end() :])
        first = text.count("\n", 0, test.start()) + 2
        reaching = {name: found.get(line, set()) for line, name in enumerate(names, first)}
        seen = {name for name in names if reaching[name] & reaching[test[1]]}
        for word, wrong in [("missed", may - seen), ("false", may_not & seen)]:
            if wrong:
                print(f"{case.stem}: {word} {', '.join(sorted(wrong))}")
        aliases, missed = aliases + len(may), missed + len(may - seen)
        others, false = others + len(may_not), false + len(may_not & seen)
    print(f"{aliases - missed} of {aliases} aliases found; {false} of {others} other pairs are taken for aliases")


if __name__ == "__main__":
    main()
