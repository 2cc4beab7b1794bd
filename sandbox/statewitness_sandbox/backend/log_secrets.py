"""The credentials that an application may print: those of its environment, and those that it was sent."""

import os
import re

from statewitness_sandbox.backend.api.secrets import SHORTEST_TOKEN, Secrets, is_secret_name
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.contracts.http import RawRequest

_TOKEN = re.compile(rf"(?=.*\d)(?![/.~])[\w.~+/=-]{{{SHORTEST_TOKEN},}}")
"""Not a path, a URL or a module's name, which a traceback needs."""


class LogSecrets(Secrets):
    def __init__(self, file: BackendFile) -> None:
        super().__init__()
        inherited = {name: os.environ.get(name, "") for name in file.inherit}
        for variables in (inherited, file.env, file.docker.env if file.docker else {}):
            self.add_fields(variables)
            for value in filter(_TOKEN.fullmatch, variables.values()):
                self.add(value)

    def note(self, request: RawRequest) -> None:
        for name, value in request.headers:
            if name.lower() == "cookie":
                for cookie in filter(_TOKEN.fullmatch, re.findall(r"=([^;]+)", value)):
                    self.add(cookie)
            elif is_secret_name(name):
                self.add_header(value)
