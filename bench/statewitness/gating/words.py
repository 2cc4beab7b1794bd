"""Whether what the agent said was read well enough for a release to rest on it."""

from statewitness.analysis.readers import WORDS, standing
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import several
from statewitness.core.history import Ending
from statewitness.gating.file import Gate
from statewitness.gating.result import RuleResult
from statewitness.store.manifest import Manifest

ACCEPT_THE_RULES = "To release on the rules alone, add --words rules, or `words: rules` to the gate file."


def words_rule(gate: Gate, sample: Sample, manifest: Manifest) -> RuleResult:
    # No floor excuses a reader's failure: the worst conversation may be the very one that it would not read.
    unread = [
        trial.slot
        for trial in sample.trials
        if (trial.graded or trial.ending == Ending.JUDGE_ERROR) and WORDS in trial.not_checked
    ]
    reason = standing(manifest.examination)
    if manifest.words_checked:
        if not unread:
            return RuleResult("evidence", WORDS, "pass", reason)
        reason += f" It did not read {several(len(unread), 'trial')}."
    if gate.words == "rules":
        return RuleResult("evidence", WORDS, "pass", f"{reason} The gate accepts that (words: rules).")
    result = RuleResult("evidence", WORDS, "inconclusive", reason, trials=unread if manifest.reader else [])
    return result.advising(f"To have them read, use `regrade --reader SPEC`. {ACCEPT_THE_RULES}")
