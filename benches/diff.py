"""Runs `diff` on each of a repository's last commits, and compares its CPU time with that of a cold `patterns`.

    python3 benches/diff.py ROLECALL FOLDER [--commits N] [--only-java]

FOLDER is in a Git checkout. The commits are taken from the oldest on, so the cache is as warm as it is on a branch.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile


def timed(command: list[str], folder: str, cache: str) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "ROLECALL_CACHE": cache}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall", type=os.path.abspath)
    parser.add_argument("folder")
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--only-java", action="store_true", help="only the commits that touch the main code")
    options = parser.parse_args()
    log = ["git", "log", "--no-merges", "--reverse", f"-{options.commits}", "--format=%h %s"]
    paths = ["--", "*.java", ":!*src/test/*"] if options.only_java else []
    commits = subprocess.check_output([*log, *paths], cwd=options.folder, text=True).splitlines()

    costs, colds = [], []
    with tempfile.TemporaryDirectory() as cache:
        first = commits[0].split()[0]
        timed([options.rolecall, "diff", f"{first}~1", f"{first}~1"], options.folder, cache)
        for number, line in enumerate(commits):
            if number % 10 == 0:
                colds.append(timed([options.rolecall, "patterns", ".", "--no-cache"], options.folder, cache)[0])
            commit = line.split()[0]
            command = [options.rolecall, "diff", f"{commit}~1", commit, "--format", "json"]
            seconds, output = timed(command, options.folder, cache)
            costs.append(seconds)
            sizes = {topic: sum(map(len, changes.values())) for topic, changes in json.loads(output).items()}
            found = ", ".join(f"{size} {topic}" for topic, size in sizes.items() if size)
            print(f"{seconds:5.2f} s  {line[:70]:70}  {found}".rstrip(), flush=True)

    cold = statistics.median(colds)
    median, most = statistics.median(costs) / cold, max(costs) / cold
    print(
        f"A cold `patterns` takes {cold:.2f} s. `diff` takes {median:.2f} of that at the median, and {most:.2f} at most."
    )


if __name__ == "__main__":
    main()
