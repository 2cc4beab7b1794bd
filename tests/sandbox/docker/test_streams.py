import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

from statewitness_sandbox.docker.streams import CHUNK_HEADER, Streams


def test_over_tls_output_is_read_as_it_comes_while_another_thread_writes(tmp_path):
    pem = tmp_path / "engine.pem"
    make = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=engine"]
    subprocess.run([*make, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    ours, theirs = socket.socketpair()
    theirs.settimeout(20)
    request = b"x" * 1_000_000

    def engine():
        with serving.wrap_socket(theirs, server_side=True) as tls, tls.makefile("rb") as stdin:
            # One TLS record, and then silence until it is answered.
            tls.sendall(CHUNK_HEADER.pack(1, 5) + b"ready" + CHUNK_HEADER.pack(2, 2) + b"go")
            received = stdin.read(len(request))
            tls.sendall(CHUNK_HEADER.pack(1, 4) + b"done")
            return received

    with ThreadPoolExecutor() as pool:
        served = pool.submit(engine)
        with ssl.create_default_context(cafile=pem).wrap_socket(ours, server_hostname="engine") as tls:
            streams = Streams(tls)
            chunks = streams.chunks()
            assert [next(chunks), next(chunks)] == [(1, b"ready"), (2, b"go")]
            rest = pool.submit(list, chunks)
            streams.send(request)

            assert (served.result(), rest.result()) == (request, [(1, b"done")])
