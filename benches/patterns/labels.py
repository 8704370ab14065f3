"""Labels, and the candidates that `rolecall patterns` finds in the code that they speak of.

A label file is CSV with the columns repository, commit, folder, pattern, class and verdict. The verdict is `plays`,
`does-not-play` or `arguable`. A label with no class says that the folder is an example of the pattern. One with an
`instance` column judges that candidate. A file that ends in `.xml` is read as P-MARt's.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

PMART = ("cderoove/damp.ekeko.snippets", "e3ea7c0965256aef3e1d588018b995539453dfbf")
PMART_FOLDER = "damp.ekeko.snippets.plugin.test/resources/P-MARt/"
# docs/patterns.md says why.
PMART_NOT_FOLLOWED = re.compile(
    r"\.(Assert|Version|ReloaderSingleton|MenuBuilder|SummaryLoaderState|JPGFileAction"
    r"|(Refactoring|PrintSetup|Undo|NewProject)Adapter)$"
)
# The roles of P-MARt that name an instance, where that is not the pattern's own name.
PMART_ANCHORS = {
    "abstract-factory": "abstractFactory",
    "bridge": "implementor",
    "command": "concreteCommand",
    "factory-method": "concreteCreator",
    "iterator": "concreteIterator",
    "observer": "concreteObserver",
    "template-method": "abstractClass",
}


class Place(NamedTuple):
    repository: str
    commit: str
    folder: str


@dataclass(frozen=True)
class Label:
    place: Place
    pattern: str
    name: str
    verdict: str
    instance: str = ""


@dataclass(eq=False)
class Candidate:
    place: Place
    pattern: str
    instance: str
    evidence: list[str]
    roles: dict[str, set[str]]
    anchors: list[str]

    def is_played_by(self, name: str) -> bool:
        return any(name in players for role, players in self.roles.items() if role != "client")


def read_labels(path: Path) -> Iterator[Label]:
    if path.suffix == ".xml":
        yield from read_pmart(path)
        return
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            place = Place(row["repository"], row["commit"], row["folder"])
            yield Label(place, row["pattern"], row["class"], row["verdict"], row.get("instance", ""))


def read_pmart(path: Path) -> Iterator[Label]:
    for program in ET.parse(path).getroot():
        place = Place(*PMART, PMART_FOLDER + (program.findtext("name") or ""))
        for group in program.iter("designPattern"):
            pattern = group.attrib["name"].lower().replace(" ", "-")
            for instance in group.iter("microArchitecture"):
                name = (instance.findtext(f".//{PMART_ANCHORS.get(pattern, pattern)}/entity") or "").strip()
                name = re.sub(r"(\.[A-Z]\w*)\.", r"\1$", name)
                if name and not PMART_NOT_FOLLOWED.search(name):
                    yield Label(place, pattern, name, "plays")


def run_patterns(rolecall: str, sources: Path, flags: list[str]) -> list[dict[str, Any]]:
    command = [rolecall, "patterns", str(sources), "--format", "json", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(run.stderr)
    instances: list[dict[str, Any]] = json.loads(run.stdout)["instances"]
    return instances


def instances_at(rolecall: str, place: Place, clones: str, flags: list[str]) -> list[dict[str, Any]]:
    owner, name = place.repository.split("/")
    command = ["git", "-C", clones.format(owner=owner, name=name), "archive", f"{place.commit}:{place.folder}"]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as sources:
        subprocess.run(["tar", "-x", "-C", sources], input=archive, check=True)
        return run_patterns(rolecall, Path(sources), flags)


def candidate(place: Place, instance: dict[str, Any]) -> Candidate:
    roles = {role["role"]: {player["element"] for player in role["players"]} for role in instance["roles"]}
    anchors = [role["players"][0]["element"] for role in instance["roles"] if role["anchor"]]
    # A rivalry has a dot in its name, and depends on the weights.
    evidence = [reason["name"] for reason in instance["reasons"] if "." not in reason["name"]]
    return Candidate(place, instance["pattern"], instance["instance"], evidence, roles, anchors)
