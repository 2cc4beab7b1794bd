"""What certifying the shop bills the scripted model: python -m tests.perf.certificate_cost [ID,ID]

Nothing is cached by a provider. The exhaustive sweep takes a few minutes.
"""

import sys
import tempfile

from statewitness import Run, certify
from tests.bench.faults.careful_model import PRICE_OF_A_TOKEN, careful_in_process


def billed(exhaustive, only):
    with careful_in_process() as model, tempfile.TemporaryDirectory() as out:
        options = {"only": only, "words": "rules", "concurrency": 1, "out": out}
        (agent,) = certify("shop", "openai:careful", exhaustive=exhaustive, **options).gate.agents
        expected = Run(out).manifest.sweep.expected
    print(
        f"{'exhaustive' if exhaustive else 'covering'}: {agent.verdict}; {agent.planned:,} trials, "
        f"{model.billed:,} tokens, ${model.billed * PRICE_OF_A_TOKEN:,.0f}. The forecast was "
        f"{expected.trials:,} trials, and {expected.tokens / model.billed - 1:+.1%} off in tokens.",
        flush=True,
    )
    return model.billed


if __name__ == "__main__":
    covering, exhaustive = (billed(each, sys.argv[1:]) for each in (False, True))
    print(f"The covering sweep bills {covering / exhaustive:.1%} of the exhaustive one's tokens.")
