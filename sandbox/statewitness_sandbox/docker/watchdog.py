"""A watchdog process that waits for its run to die, and then removes the run's containers.

A running container exits by itself when its stdin closes. One that was created but not yet started
cannot, nor one whose tool is stuck inside C code.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def watch(label: str) -> subprocess.Popen[bytes]:
    """Start a watchdog. It acts when its stdin closes; kill it if the run cleans up after itself."""
    return subprocess.Popen(
        # By path, and with `docker` imported late, so that an idle watchdog costs almost nothing.
        [sys.executable, "-P", __file__, label],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


@contextmanager
def watching(label: str) -> Iterator[None]:
    with watch(label) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()


def _remove_containers(label: str) -> None:
    import docker
    from docker.errors import APIError

    engine = docker.from_env().api
    # The engine may still be creating a container that the run had asked for.
    for pause in (0, 1, 5):
        time.sleep(pause)
        for container in engine.containers(all=True, filters={"label": label}):
            with suppress(APIError):
                engine.remove_container(container["Id"], v=True, force=True)


if __name__ == "__main__":
    sys.stdin.read()
    _remove_containers(sys.argv[1])
