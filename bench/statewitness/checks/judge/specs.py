"""Builds the judge that `--judge` names."""

from statewitness.checks.judge.judge import Judge
from statewitness.checks.judge.model_judge import ModelJudge
from statewitness.core.options import Options
from statewitness.models.specs import find_model
from statewitness_sandbox.errors import BadInput


def make_judge(options: Options) -> Judge | None:
    if options.judge is None:
        return None
    if (model := find_model(options.judge, options)) is None:
        raise BadInput(
            f"--judge {options.judge!r} is not a model. "
            "Give one such as openai:MODEL, or a model's name from the config file."
        )
    return ModelJudge(model)
