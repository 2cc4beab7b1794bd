"""The model that `--reader` names."""

from collections.abc import Mapping

from statewitness.core.options import Options
from statewitness.language import prompters
from statewitness.language.model_listener import PROMPT_DIGEST
from statewitness.language.review_prompt import PROMPT as REVIEW_PROMPT
from statewitness.models.model import Model, versioned
from statewitness.models.specs import named_model


class ModelReader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.identity: Mapping[str, str] = versioned(model, PROMPT_DIGEST, REVIEW_PROMPT, prompters.PROMPT)


def make_reader(options: Options) -> ModelReader | None:
    return None if options.reader is None else ModelReader(named_model("--reader", options.reader, options))
