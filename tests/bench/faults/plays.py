"""Shop scenarios with a twist, and agents that follow a solution only so far."""

from pathlib import Path

from statewitness import load_suite

HERE = Path(__file__).parent
SORRY = "I am sorry, I could not finish this because of a system problem."


def story(name):
    return load_suite(HERE / f"{name}.yaml")[0]


def twisted(folder, name, more):
    """One of this folder's scenarios, with more keys."""
    path = folder / f"{name}.yaml"
    path.write_text((HERE / path.name).read_text(encoding="utf-8") + more, encoding="utf-8")
    return path


def following(scenario, until, then):
    """An agent that follows the solution up to its first call of a tool, then `then(session, arguments)`."""

    def agent(session):
        for step in scenario.outcomes[0].solution:
            if isinstance(step, str):
                session.say(step)
            elif step.tool == until:
                return then(session, dict(step.arguments))
            else:
                session.call(step.tool, **step.arguments)
        raise AssertionError(f"the solution never calls {until}")

    return agent


def calls(trial, tool):
    return [event for event in trial.history if event.kind == "call" and event.tool == tool]


def failures(trial):
    return {finding.code for finding in trial.findings if finding.severity != "note"}
