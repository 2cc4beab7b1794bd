"""What a slow model costs on top of its own time: python -m tests.bench.models.speed [TRIALS]"""

import asyncio
import json
import multiprocessing
import socket
import sys
import tempfile
import time
from pathlib import Path

from statewitness import run
from statewitness.models.specs import find_model
from statewitness.options import Options
from tests.bench.models.turns import RIGHT
from tests.stories import shop, write_scenario

BODIES = [json.dumps(answer.body).encode() for answer in RIGHT]


async def answer(reader, writer):
    while await reader.readline():
        head = await reader.readuntil(b"\r\n\r\n")
        request = await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
        await asyncio.sleep(request.startswith(b'{"model":"slow"'))
        body = BODIES[min(request.count(b"tool_call_id"), 2)]
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))


def serve(listener):
    async def forever():
        await (await asyncio.start_server(answer, sock=listener, backlog=4096)).serve_forever()

    asyncio.run(forever())


def measure(url, trials, folder):
    scenario, model = next(iter(shop().values())), find_model("openai:quick", Options(base_url=url))
    tools = [{"type": "function", "function": tool.schema} for tool in scenario.domain.tools.values()]
    messages = [
        {"role": "system", "content": scenario.policy},
        *[{"role": "user", "content": "x" * 500}] * 20,
    ]
    model.complete(messages, tools)
    started = time.process_time()
    for _ in range(200):
        model.complete(messages, tools)
    size = len(json.dumps([messages, tools])) // 1000
    print(f"A request of {size} kB: {(time.process_time() - started) * 5:.2f} ms of CPU")

    suite, started, cpu = write_scenario(folder / "suite"), time.perf_counter(), time.process_time()
    done = run(suite, "openai:slow", base_url=url, k=trials, concurrency=trials, out=folder / "run")
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(f"{done.scores[0].passed} trials of three 1 s turns: {seconds:.1f} s, with {cpu:.1f} s of CPU")


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as folder:
        multiprocessing.Process(target=serve, args=[listener], daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        measure(url, int(sys.argv[1]) if sys.argv[1:] else 500, Path(folder))
