"""Builds the judge that `--judge` names."""

from statewitness.checks.judge.judge import Judge
from statewitness.checks.judge.model_judge import ModelJudge
from statewitness.core.options import Options
from statewitness.models.specs import named_model


def make_judge(options: Options) -> Judge | None:
    return None if options.judge is None else ModelJudge(named_model("--judge", options.judge, options))
