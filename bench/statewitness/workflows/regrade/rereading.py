"""Who reads the trials of a regrade, and which stored readings still stand."""

from statewitness.analysis.readers import WORDS, fell_short
from statewitness.core.config import chosen_reader
from statewitness.core.options import RULES, Options
from statewitness.core.record import Reading, Trial
from statewitness.core.usage import Usage
from statewitness.language.model_reader import make_reader
from statewitness.store.manifest import Manifest
from statewitness.workflows.examination.qualification import examination_for
from statewitness_sandbox.errors import BadInput


class Rereading:
    """With no reader named, the run keeps its own: its readings stand, and no more are asked for."""

    def __init__(self, source: Manifest, options: Options) -> None:
        """Raises `BadInput` for a reader that falls short."""
        chosen = chosen_reader(options)
        self.reader = make_reader(chosen)
        identity, examination = source.reader, source.examination
        if self.reader:
            identity, examination = dict(self.reader.identity), examination_for(chosen, examination)
            if examination and not examination.qualified:
                raise BadInput(f"{fell_short(examination)} Name a more capable --reader.")
        elif options.reader == RULES:
            identity, examination = None, None
        self.manifest_fields = {"reader": identity, "examination": examination}
        self._version = identity["version"] if identity else None
        self._is_runs_own = (self._version or RULES) == source.read_by

    def stored(self, trial: Trial, resumed: Trial | None) -> tuple[Reading | None, Usage | None]:
        """The reading to reuse if it fits, and what this reader has used on the trial so far."""
        if not self._version:
            return None, None
        earlier = resumed or (trial if self._is_runs_own else None)
        # One that fits nothing, so that the rules never stand in for a reader that is absent.
        unread = Reading(reader=self._version, task="", reply={})
        return (earlier.reading or unread, earlier.reader_usage) if earlier else (unread, None)

    def carried_over(self, trial: Trial) -> Trial:
        """For a trial that cannot be graded again, and so was not read by a new reader."""
        if self._is_runs_own:
            return trial
        return trial.model_copy(update={"not_checked": sorted({*trial.not_checked, WORDS})})
