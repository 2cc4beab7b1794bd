"""What a regrade has paid its reader and its judge, kept until it has finished."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from statewitness.core.options import Options
from statewitness.core.record import Slot
from statewitness.core.usage import Usage
from statewitness.execution.budget import over_budget
from statewitness.execution.reply_stores import FolderStore
from statewitness.store.folder import RunFolder
from statewitness.store.replies import ReplyLog

# Not the folder's own log, which is for trials without a verdict. One that has a verdict can be regraded.
_REPLIES = "regrade-replies.jsonl"


class PaidReplies:
    def __init__(self, log: ReplyLog, out: RunFolder, options: Options) -> None:
        self._log = log
        self._out = out
        self._options = options

    def spent(self) -> Usage:
        return self._log.added

    def over_budget(self) -> str | None:
        """A regrade's budget is for what this one command spends."""
        return over_budget(self._options, self.spent())

    def store(self, slot: Slot) -> FolderStore:
        """For the replies since the trial's latest record in the new folder, which counts those before."""
        agent, scenario, variant, trial = slot
        latest = self._out.index.get(slot)
        since = (agent, scenario, f"{variant}@{latest.offset if latest else ''}", trial)
        return FolderStore(self._log, since, lambda: bool(self.over_budget()))


@contextmanager
def paid_replies(out: RunFolder, options: Options) -> Iterator[PaidReplies]:
    """Only while `out` is recording. The replies stay on disk unless the block runs to its end."""
    file = out.path / _REPLIES
    with closing(ReplyLog(file, recorded=Usage, is_finished=lambda slot: False)) as log:
        yield PaidReplies(log, out, options)
    file.unlink(missing_ok=True)
