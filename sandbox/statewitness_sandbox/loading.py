"""Finding an object in the user's code by `FILE_OR_MODULE:NAME`, on the host or in a container."""

import hashlib
import importlib
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType

from statewitness_sandbox.errors import BadInput, unknown


def load_module(source: str) -> ModuleType:
    """Import a dotted module, or a `.py` file with its neighbours importable as they are for a script."""
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        neighbours = (str(path) for path in Path(source).parent.glob("*.py"))
        raise BadInput(unknown("file", source, neighbours))
    try:
        return _load_file(Path(source).resolve()) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        ours = (__file__, importlib.__file__, "<frozen")
        frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)]
        trace = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
        raise BadInput(f"{source} could not be imported:\n{trace.rstrip()}") from None


def _load_file(path: Path) -> ModuleType:
    # Named by place and content: two files called agent.py do not collide, and an edit is picked up.
    source = path.read_bytes()
    name = f"{path.stem}_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    if name not in sys.modules:
        if str(path.parent) not in sys.path:
            sys.path.insert(0, str(path.parent))
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def load_object(reference: str) -> object:
    source, _, name = reference.rpartition(":")
    if not source or not name.isidentifier():
        raise BadInput(f"{reference!r} should be FILE_OR_MODULE:NAME, such as my_code.py:my_name.")
    names = vars(load_module(source))
    if name not in names:
        raise BadInput(f"{source}: " + unknown("name", name, (n for n in names if not n.startswith("_"))))
    return names[name]
