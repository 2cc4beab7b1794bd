"""The scenarios of a suite that a certification does not play."""

from collections.abc import Sequence
from pathlib import Path

from statewitness.gating.clearance import LeftOut, highest_tier
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import scenario_files
from statewitness_sandbox.errors import BadInput


def left_out(suite: str | Path, played: Sequence[Scenario], seed: int) -> list[LeftOut]:
    ids, reader = {scenario.id for scenario in played}, ScenarioReader(seed)
    return [_describe(path, reader) for name, path in scenario_files(suite).items() if name not in ids]


def _describe(path: Path, reader: ScenarioReader) -> LeftOut:
    """From the file's keys alone. Making the rows too would slow the demo."""
    try:
        _, file, domain = reader.outline(path)
    except BadInput:
        return LeftOut(is_readable=False)
    called = {step.call for step in file.solution}
    tier = highest_tier(tool.permission for name, tool in domain.tools.items() if name in called)
    return LeftOut(file.route.intent if file.route else None, tier)
