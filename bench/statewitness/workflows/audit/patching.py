"""Whether this process has replaced any of our functions, and so runs other code than our files hold."""

import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType

from statewitness_sandbox.sources import INSTALLED

OUR_PACKAGES = ("statewitness", "statewitness_domains", "statewitness_services", "statewitness_sandbox")


def is_patched() -> bool:
    """True if one of our modules or classes holds a mock, or a function from the user's own code."""
    return any(map(_is_foreign, _attributes()))


def _attributes() -> Iterator[object]:
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in OUR_PACKAGES:
            for value in list(vars(module).values()):
                yield value
                if issubclass(type(value), type) and value.__module__ == name:
                    yield from vars(value).values()


def _is_foreign(value: object) -> bool:
    if type(value) is not FunctionType:
        return type(value).__module__ == "unittest.mock"
    package, file = (
        str(value.__globals__.get("__name__")).partition(".")[0],
        value.__globals__.get("__file__"),
    )
    if package in OUR_PACKAGES or package in sys.stdlib_module_names:
        return False
    return INSTALLED.isdisjoint(Path(file).parts) if file else package == "__main__"
