"""Follows a page of the manual from top to bottom, as its reader would.

A block that starts with `# FILE` is saved as that file, or applied to it if it is a diff. Other Python is
executed. Each shell command must exit 0, unless its comment says otherwise, as `# exits 3` does.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, chdir
from pathlib import Path

from tests.forking import run_forked

_HUNK = re.compile(r"(?m)(?:^-.*\n)+(?:^\+.*\n)*|(?:^\+.*\n)+^ .*\n")
_COMMAND = re.compile(r"(?m)^.*<<'END'\n(?:.*\n)*?END$|^.+$")
_STARTED = re.compile("Scheduler at|Registered to|Uvicorn running")


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


class Walkthrough(ExitStack):
    def __init__(self, folder, variables, setup=None):
        super().__init__()
        self.folder, self.setup, self.server = folder, setup, None
        path = os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"} | variables
        self.printed = ""

    def follow(self, found):
        for language, text in found:
            name = re.match(r"# ([\w./-]+\.\w+)\n", text)
            if language == "diff":
                self._patch(self.folder / name[1], text)
            elif name:
                (self.folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name[1]).write_text(text, encoding="utf-8")
            elif language == "python":
                with chdir(self.folder):
                    exec(text, {})
            elif language == "sh":
                for line in _COMMAND.findall(text):
                    self._enter(line)

    def _patch(self, file, diff):
        text = file.read_text(encoding="utf-8")
        for hunk in _HUNK.findall(diff):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        file.write_text(text, encoding="utf-8")

    def _enter(self, line):
        line, _, comment = line.partition("  # ")
        if line.startswith("cd "):
            self.folder /= line[3:]
        elif line.startswith("export "):
            self.env |= dict(word.split("=", 1) for word in self._words(line[7:]))
        elif line.endswith("&"):
            log = self._start(line[:-1], stderr=subprocess.PIPE).stderr
            assert any(map(_STARTED.search, log)), line
        elif line.startswith("statewitness serve"):
            self.server = self._start(line, stdout=subprocess.PIPE)
            self.env |= dict(self.server.stdout.readline().strip().split("=", 1) for _ in range(2))
        else:
            done = self._run(line.replace("curl ", "curl --fail "))
            statuses = re.findall(r"\d+", comment) if comment.startswith("exits") else ["0"]
            assert str(done.returncode) in statuses, f"{line}\n{done.stdout}\n{done.stderr}"
            assert "Traceback" not in done.stderr
            self.printed += done.stdout
            if line.endswith("/end"):
                assert self.server.wait(60) == 0

    def _run(self, line):
        if line.startswith("statewitness") and ">" not in line:
            return run_forked(self._words(line), cwd=self.folder, env=self.env, timeout=900, setup=self.setup)
        return self._shell(line)

    def _shell(self, line):
        options = {"cwd": self.folder, "env": self.env, "timeout": 300}
        return subprocess.run(["bash", "-c", line], capture_output=True, encoding="utf-8", **options)

    def _words(self, line):
        return self._shell(rf"printf '%s\0' {line}").stdout.split("\0")[:-1]

    def _start(self, line, **streams):
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.PIPE, **streams}
        process = self.enter_context(
            subprocess.Popen(["env", *self._words(line)], encoding="utf-8", **options)
        )
        self.callback(process.terminate)
        return process
