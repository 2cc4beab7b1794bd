"""A model server that costs little, in a process of its own so that its CPU time is never counted."""

import asyncio
import multiprocessing
import socket
from contextlib import closing, contextmanager, suppress

from pydantic_core import from_json, to_json

# The name is one that τ²-bench has a price for, which spares it an exception in every request.
ENVELOPE = {"id": "1", "object": "chat.completion", "created": 1, "model": "gpt-4.1"}


@contextmanager
def model_server(reply, seconds=0):
    """Gives its base URL. `reply` turns a request into an answer of `tests.model_server`."""
    context = multiprocessing.get_context("spawn")
    ready = context.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = context.Process(target=_serve, args=[listener, reply, seconds, ready], daemon=True)
        process.start()
        try:
            assert ready.wait(60)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        finally:
            process.kill()
            process.join()


def _serve(listener, reply, seconds, ready):
    async def answer(reader, writer):
        with closing(writer), suppress(ConnectionError):
            while await reader.readline():
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                request = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                await asyncio.sleep(seconds)
                body = to_json(ENVELOPE | reply(from_json(request)).body)
                head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d" % len(body)
                writer.write(head + b"\r\n\r\n" + body)

    async def forever():
        server = await asyncio.start_server(answer, sock=listener, backlog=4096)
        ready.set()
        await server.serve_forever()

    asyncio.run(forever())
