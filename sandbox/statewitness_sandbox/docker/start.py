"""A container's entry point. It imports the server from one file of bytecode, which the image's build writes.

Finding and opening some 400 modules one by one is slow on a layered file system. This runs by path, because
importing its package would import them all.
"""

import gc
import marshal
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType

_BUNDLE = "/opt/statewitness/bytecode"


class _Bundled(SourceFileLoader):
    """The usual loader, so that `__file__`, tracebacks and package data are as they would be."""

    code: CodeType

    def get_code(self, fullname: str) -> CodeType:
        return self.code


class _Bundle:
    def __init__(self) -> None:
        with open(_BUNDLE, "rb") as file:  # noqa: PTH123 - pathlib is in the bundle
            self._modules = marshal.loads(file.read())

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        path, code = self._modules[name]
        loader = _Bundled(name, path)
        loader.code = code
        return spec_from_file_location(name, path, loader=loader)


def _write_bundle() -> None:
    import_module("statewitness_sandbox.docker.server")
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    modules = {
        spec.name: (spec.origin, spec.loader.get_code(spec.name))
        for spec in specs
        if spec and isinstance(spec.loader, SourceFileLoader)
    }
    with open(_BUNDLE, "wb") as file:  # noqa: PTH123
        marshal.dump(modules, file)


def _serve() -> None:
    gc.disable()  # collecting while importing only slows the start; the server turns it on again
    sys.meta_path.insert(0, bundle := _Bundle())
    from statewitness_sandbox.docker.server import main

    sys.meta_path.remove(bundle)
    main()


if __name__ == "__main__":
    if sys.argv[1:]:
        _serve()
    else:
        _write_bundle()
