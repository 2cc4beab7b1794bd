import pytest

from statewitness import BadInput, run
from tests.model_server import ModelServer, turn


def test_a_run_does_not_resume_with_other_parameters_for_the_customers_model(tmp_path):
    def play(temperature):
        keys = f"model: 'openai:m', url: '{server.url}', parameters: {{temperature: {temperature}}}"
        (tmp_path / "models.yaml").write_text(f"models: {{shopper: {{{keys}}}}}")
        options = {"config": tmp_path / "models.yaml", "customer": "shopper", "out": tmp_path / "run"}
        run("shop", "idle", only="damaged-item", **options)

    with ModelServer(turn("Hello.")) as server:
        play(0)
        play(0)
        with pytest.raises(BadInput, match=r"customer: parameters: was .*0.*, is now .*1"):
            play(1)
