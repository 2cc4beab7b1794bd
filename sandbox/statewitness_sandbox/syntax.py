"""Parsing Python source, safely beside other threads and finalizers."""

import ast
import gc
import threading

_PARSING = threading.RLock()


def parse_python(source: bytes) -> ast.Module:
    """`ast.parse`, with the garbage collector paused.

    On Python 3.11 a collection can interrupt a parse. If a finalizer or another thread then parses too, as
    formatting a traceback does, the first parse raises SystemError (CPython's gh-106905).
    """
    with _PARSING:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source)
        finally:
            if was_enabled:
                gc.enable()
