"""Runs of very many trials, and of very many at once."""

import gc
import json
import sys
import tracemalloc

from statewitness import Run, run
from tests.model_server import ModelServer, turn
from tests.stories import write_scenario


def test_many_trials_at_once_change_no_setting_of_the_interpreter(tmp_path):
    before, during = (sys.getswitchinterval(), gc.get_threshold()), set()

    def progress(*_):
        during.add((sys.getswitchinterval(), gc.get_threshold()))

    with ModelServer(turn("No.")) as server:
        options = {"base_url": server.url, "k": 60, "concurrency": 60, "progress": progress}
        done = run(write_scenario(tmp_path / "suite"), "openai:m", out=tmp_path / "run", **options)

    assert done.scores[0].graded == 60
    assert during == {before}


def test_a_run_keeps_no_record_in_memory(tmp_path):
    suite, out = write_scenario(tmp_path / "suite"), tmp_path / "run"
    run(suite, "reference", out=out)
    record = json.loads((out / "trials.jsonl").read_bytes())

    def peak(k):
        with (out / "trials.jsonl").open("w") as file:
            file.writelines(json.dumps(record | {"trial": n, "seconds": n / 1e4}) + "\n" for n in range(k))
        tracemalloc.start()
        try:
            index = run(suite, "reference", k=k, out=out).folder.index
            return tracemalloc.get_traced_memory()[1], sum(1 for _ in index)
        finally:
            tracemalloc.stop()

    (few, _), (many, counted) = peak(500), peak(1500)

    assert counted == Run(out).scores[0].passed == 1500
    assert (many - few) / 1000 < 300  # bytes a trial, which leaves room for its job only
