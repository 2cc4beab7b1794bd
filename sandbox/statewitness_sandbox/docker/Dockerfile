# statewitness builds this on first use. `image.py` puts the context together.
ARG BASE
FROM ${BASE}
USER root

# A container has no other writable folder than /dev/shm, and SQLite needs one for large sorts.
ENV PYTHONPATH=/opt/statewitness/code:/opt/statewitness/dependencies \
    PYDANTIC_DISABLE_PLUGINS=__all__ \
    SQLITE_TMPDIR=/dev/shm
HEALTHCHECK NONE
# Imports make little garbage, so the collector is off until the domain is loaded.
ENTRYPOINT ["python3", "-P", "-u", "-c", "import gc; gc.disable(); from statewitness_sandbox.docker.server import main; main()"]

ARG HOST_VERSIONS
ARG ALLOWED_VERSIONS
RUN install="python3 -m pip install --no-cache-dir --disable-pip-version-check --target /opt/statewitness/dependencies" \
    && { $install $HOST_VERSIONS || $install $ALLOWED_VERSIONS; }

# Python's own images have no bytecode for the standard library, and a container cannot write any.
RUN python3 -m compileall -qq -x '/(test|tests|site-packages)/' "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')" || true

COPY code /opt/statewitness/code
RUN python3 -m compileall -q /opt/statewitness/code

# A file that does not compile matters only if it is imported, and is reported then.
COPY domain /opt/statewitness/domain
RUN python3 -m compileall -qq /opt/statewitness/domain || true
USER 65534:65534
