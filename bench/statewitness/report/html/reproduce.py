"""The command that plays a recorded trial again."""

import re
import shlex
from itertools import compress
from typing import NamedTuple

from statewitness.analysis.summary import TrialSummary
from statewitness.store.manifest import Manifest

_MODEL_SUFFIX = re.compile(r" \(.*\)$")
_FUNCTION = re.compile(r"python:[^:]*")


class Reproduction(NamedTuple):
    command: str
    notes: list[str]
    """What the user must add, because the run did not record it."""


def reproduction(manifest: Manifest, trial: TrialSummary) -> Reproduction:
    agent, scenario, variant, number = trial.slot
    plan, notes = manifest.scenarios[scenario], []
    swept = variant.removeprefix(trial.planned_phrasing).split(" + ")[1:]
    options: list[tuple[str, object]] = [("--only", scenario)]
    if agent.startswith("replay:"):
        words = ["replay", manifest.suite, agent.removeprefix("replay:")]
        notes.append(f"Give the path of the recordings. This is trial {number} of the scenario.")
    else:
        words = ["run", manifest.suite]
        if agent == "serve":
            words[0] = "serve"
            notes.append("Then connect the same agent.")
        elif _FUNCTION.fullmatch(agent):
            options.append(("--agent", agent.replace(":", ":FILE.py:")))
            notes.append("The agent was given as a function. Put its file in place of FILE.py.")
        else:
            options += [("--agent", agent), ("--agent-image", manifest.agents[agent].identity.get("image"))]
        options += [
            ("--customer", _MODEL_SUFFIX.sub("", plan.customer)),
            ("--persona", manifest.persona),
            ("--phrasing", trial.phrasing),
            ("--draw", trial.draw if trial.draw or (plan.faulted and number) else None),
            ("--tools", ",".join(manifest.tools) or None),
            ("--distractors", manifest.distractors or None),
        ]
        if plan.faulted and number:
            options.append(("-k", number + 1))
            notes.append(f"A fault left to chance depends on the trial's number: see trial {number}.")
    if manifest.sweep and any(part.startswith("without ") for part in swept):
        # Only a sweep can take one of the scenario's own faults away.
        words[0], swept = "sweep", []
        options += [("--kind", kind) for kind in manifest.sweep.kinds]
        options += [("--depth", manifest.sweep.depth), ("--budget", manifest.sweep.budget)]
        notes.append(f"See the variant “{variant}”.")
    if manifest.reader:
        notes.append("Add the run's --reader to have the words read again.")
    if manifest.judge:
        notes.append("Add the run's --judge to have its rubric items ruled on again.")
    # A sweep excuses a fault that never fired, and `run` does not. It had no effect, so it is left out.
    fired = compress(swept, (fault.fired for fault in trial.faults if fault.swept))
    options += [("--fault", fault) for fault in (*manifest.faults, *fired)]
    options += [("--max-calls", plan.max_calls), ("--seed", manifest.seed), ("--sandbox", manifest.sandbox)]
    words += [word for flag, value in options if value is not None for word in (flag, str(value))]
    return Reproduction(shlex.join(["statewitness", *words]), notes)
