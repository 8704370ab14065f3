#!/usr/bin/env python3
"""Time `rolecall lsp` on a rule file once a project is loaded, as shares of the time of loading it with no cache."""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RUNS = 9
Message = dict[str, Any]


class Server:
    def __init__(self, binary: str) -> None:
        self.process = subprocess.Popen([binary, "lsp", "--no-cache"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: Message, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> None:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            if is_wanted(json.loads(self.process.stdout.read(length))):
                return

    def ask(self, method: str, params: Message) -> None:
        self.send(method, params, id=1)
        self.wait_for(lambda message: message.get("id") == 1 and "method" not in message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="the binary")
    parser.add_argument("project", type=Path)
    parser.add_argument("name", help="the simple name of one of its classes")
    args = parser.parse_args()
    uri = (args.project.resolve() / "unsaved.dl").as_uri()
    document = {"textDocument": {"uri": uri}}
    observer = subprocess.check_output([args.rolecall, "rules", "show", "observer"], text=True)

    server, start = Server(args.rolecall), time.perf_counter()
    capabilities = {"window": {"workDoneProgress": True}}
    server.ask("initialize", {"rootUri": args.project.resolve().as_uri(), "capabilities": capabilities})
    server.send("initialized", {})
    server.wait_for(lambda message: message.get("method") == "$/progress" and "end" in str(message["params"]["value"]))
    loading = time.perf_counter() - start
    print(f"loading\t{loading:.2f} s")

    def measure(label: str, step: Callable[[int], None]) -> None:
        times = []
        for run in range(RUNS):
            start = time.perf_counter()
            step(run)
            times.append(time.perf_counter() - start)
        median = statistics.median(times)
        print(f"{label}\t{median * 1000:.0f} ms\t{median / loading:.4f}\tslowest {max(times) / loading:.4f}")

    def edit(text: str) -> None:
        server.send("textDocument/didChange", {**document, "contentChanges": [{"text": text}]})
        server.wait_for(lambda message: message.get("method") == "textDocument/publishDiagnostics")

    server.send("textDocument/didOpen", {"textDocument": {"uri": uri, "text": ""}})
    server.wait_for(lambda message: message.get("method") == "textDocument/publishDiagnostics")
    measure("a copy of Observer", lambda run: edit(f"{observer}\nextra{run}(c) :- Class(c)."))
    measure("a misspelt class", lambda run: edit(f'own{run}(c) :- Inherit(c, "{args.name}{run}").'))
    measure("a rule that names a class", lambda run: edit(f'own{run}(c) :- Inherit(c, "{args.name}").'))
    place = {**document, "position": {"line": 0, "character": 26}}
    measure("completing its name", lambda _: server.ask("textDocument/completion", place))
    server.process.kill()


if __name__ == "__main__":
    main()
