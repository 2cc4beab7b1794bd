import pytest

from tests.bench.readers.fake_readers import attentive, use_short_exam
from tests.model_server import ModelServer
from tests.stories import write_scenario


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A project whose config file names two models on this server: `one` and `two`."""
    monkeypatch.chdir(tmp_path)
    write_scenario(tmp_path / "scenarios")
    use_short_exam(tmp_path, monkeypatch)
    with ModelServer(attentive) as server:
        models = "".join(
            f'  {name}: {{model: "openai:{name}", url: "{server.url}"}}\n' for name in ("one", "two")
        )
        (tmp_path / "statewitness.yaml").write_text(f"models:\n{models}")
        yield server
