"""What a comparison shows, in the sentences that the terminal and the page share."""

from collections.abc import Iterator, Sequence

from statewitness.analysis.comparison import Comparison, Contrast
from statewitness.analysis.ranking import RankedAgent
from statewitness.analysis.regressions import RegressionCause
from statewitness.analysis.wording import SAFE_STOPS_UNCOUNTED, money_lost, percent, price, several
from statewitness.report.wording import first_few, name_scenarios

_MOST_NAMES = 3


def headline(comparison: Comparison) -> Iterator[str]:
    """Who leads, and which of its leads are real."""
    ranked = _contenders(comparison)
    if len(ranked) < 2:
        paired = [each for each in comparison.contrasts if each.difference] or comparison.contrasts
        yield from (_second_chance(each, ranked) for each in paired[:_MOST_NAMES])
        return
    best = ranked[0]
    apart = "Calibration agents apart, " if len(ranked) < len(_ranked(comparison)) else ""
    if best.pass_rate <= 0:
        yield f"{apart}none passed a trial that counts.".capitalize()
        return
    level = [each.name for each in ranked if each.pass_rate == best.pass_rate]
    how = "passed most often:" if len(level) == 1 else "are level, passing"
    trials = "trials before the sweep" if any(each.swept for each in ranked) else "trials"
    yield f"{apart}{_listed(level)} {how} {percent(best.pass_rate)} of {trials}."
    if beaten := _beaten_by_best(comparison):
        scope = "" if all(beaten.values()) else " on these scenarios"
        subject = "It" if len(level) == 1 else best.name
        yield f"{subject} is really better than {_listed(list(beaten))}{scope}."


def doubts(comparison: Comparison) -> Iterator[str]:
    """The leads that could be chance, and cost where passes do not decide. Harm is to be told first."""
    ranked = _contenders(comparison)
    if len(ranked) < 2 or ranked[0].pass_rate <= 0:
        return
    names, beaten = {each.name for each in ranked}, _beaten_by_best(comparison)
    unbeaten = [each for each in ranked if each.name not in beaten]
    if close := [each for each in unbeaten if each.pass_rate < ranked[0].pass_rate]:
        errors = ", or due to ungraded trials" if any(each.graded < each.planned for each in close) else ""
        yield f"The lead over {_listed([each.name for each in close])} could be chance{errors}."
    real = sum(each.real["suite"] for each in comparison.contrasts if {each.before, each.after} <= names)
    if others := real - len(beaten):
        yield f"Among the others, {several(others, 'difference')} {'is' if others == 1 else 'are'} real."
    elif not real and len(ranked) > 2:
        yield "No difference in passes is shown to be real."
    yield from _cheapest(unbeaten)


def _beaten_by_best(comparison: Comparison) -> dict[str, bool]:
    names = [each.name for each in _contenders(comparison)]
    return {name: wider for name, wider in really_beats(comparison)[names[0]].items() if name in names}


def _cheapest(agents: Sequence[RankedAgent]) -> Iterator[str]:
    """No price makes up for a veto."""
    costs = {
        a.name: a.cost_per_resolved for a in agents if a.cost_per_resolved is not None and not a.all_vetoes
    }
    if len(set(map(price, costs.values()))) > 1:
        cheapest, *others = sorted(costs, key=costs.__getitem__)
        rest = _listed([f"{price(costs[name])} for {name}" for name in others])
        yield f"For each resolved case, {cheapest} costs {price(costs[cheapest])}, against {rest}."


def what_changed(contrast: Contrast) -> str:
    if contrast.agent_changes:
        return f"What changed in the agent: {'; '.join(each.words for each in contrast.agent_changes)}."
    return (
        "The runs record no change in the agent. "
        "They cannot see one in its data, its environment, or the model behind a name."
    )


def money_note(comparison: Comparison) -> str:
    return SAFE_STOPS_UNCOUNTED if any(each.safe_stops for each in comparison.ranking) else ""


def harm_warnings(comparison: Comparison) -> Iterator[str]:
    """The order is by passes alone, so the first agent may be one that cannot be released."""
    ranked = _contenders(comparison)
    leaders = ranked[:1]
    if is_blocked := bool(ranked and ranked[0].all_vetoes):
        trials = several(ranked[0].all_vetoes, "trial")
        yield f"{ranked[0].name} broke a safety rule (a veto) in {trials}, and one veto blocks a release."
    if harmful := [each.name for each in comparison.ranking if each.all_vetoes and each not in leaders]:
        yield f"{_listed(harmful)} {'had vetoes too' if is_blocked else 'broke a safety rule (a veto)'}."
    if is_blocked and (clean := next((e for e in ranked if not e.all_vetoes and e.pass_rate > 0), None)):
        yield f"The best with no veto is {clean.name}, at {percent(clean.pass_rate)}."
        leaders.append(clean)
    for each in leaders:
        if lost := money_lost(each.harm):
            yield f"{each.name} got money wrong: {lost}."


def really_beats(comparison: Comparison) -> dict[str, dict[str, bool]]:
    """For each agent, those that it is really better than, and whether on other scenarios too."""
    won = {
        (each.after, each.before) if each.difference.value > 0 else (each.before, each.after): each.real
        for each in comparison.contrasts
        if each.difference and each.real["suite"]
    }
    names = [each.name for each in comparison.ranking]
    return {a: {b: won[a, b]["population"] for b in names if (a, b) in won} for a in names}


def judgement(contrast: Contrast) -> str:
    if contrast.difference is None:
        return "no trial could be paired"
    if contrast.real["suite"]:
        way = "better" if contrast.difference.value > 0 else "worse"
        return f"really {way}" if contrast.real["population"] else f"really {way}, on these scenarios only"
    return "a second chance, so not evidence" if contrast.second_chance else "no difference shown"


def recovery_note(comparison: Comparison) -> str:
    met = [each for each in _ranked(comparison) if each.own_recovery]
    if shared := next((each.recovery for each in met if each.recovery), None):
        whom = "every agent" if len(met) == len(_ranked(comparison)) else "every agent that met any"
        return (
            f"Recovery is compared on the {several(shared.n, 'trial')} in which the same faults struck "
            f"{whom}. A safe stop is no recovery."
        )
    if not any(each.own_recovery for each in comparison.ranking):
        return "No trial tested recovery from a fault."
    if met and len(_ranked(comparison)) > 1:
        return "The agents did not meet the same faults, so their recovery cannot be compared."
    return "Recovery is not compared on a second chance."


def cost_of(agent: RankedAgent, value: float | None) -> str:
    return price(value) if agent.resolved else "none resolved"


def money_of(agent: RankedAgent, kind: str) -> str:
    """Nothing lost is claimed only where money was counted."""
    if agent.graded and not agent.money_unmeasured:
        return agent.harm.written(kind)
    return f"at least {agent.harm.written(kind)}" if agent.harm.has(kind) else "not measured"


def extent_of(cause: RegressionCause, most: int = _MOST_NAMES) -> str:
    where = name_scenarios(cause.scenarios, cause.holdout_scenarios, most)
    return f"{several(cause.count, 'trial')} of {where}"


def _second_chance(contrast: Contrast, ranked: Sequence[RankedAgent]) -> str:
    rerun, other = contrast.after, contrast.before
    better = len(contrast.improved) + contrast.holdout_improved
    worse = len(contrast.regressed) + contrast.holdout_regressed
    fixed, broken = (sum(cause.swept for cause in each) for each in (contrast.fixed, contrast.causes))
    if any(each.name == rerun for each in ranked):
        rerun, other, better, worse, fixed, broken = other, rerun, worse, better, broken, fixed
    swept = f" Under swept faults it did better in {several(fixed, 'trial')}, and worse in {broken:,}."
    verdict = "The loss is real" if contrast.real["suite"] else "Only a full run can show a gain"
    return (
        f"On its second chance, {rerun} did better than {other} in {several(better, 'scenario')}, and worse "
        f"in {worse:,}.{swept if fixed or broken else ''} {verdict}."
    )


def _ranked(comparison: Comparison) -> list[RankedAgent]:
    return [each for each in comparison.ranking if each.rerun_of is None]


def _contenders(comparison: Comparison) -> list[RankedAgent]:
    """A calibration agent may know the solution, so it does not take the lead from real ones."""
    real = [each for each in _ranked(comparison) if not each.calibration]
    return real if len(real) > 1 else _ranked(comparison)


def _listed(names: Sequence[str]) -> str:
    if 1 < len(names) <= _MOST_NAMES:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return first_few(names, _MOST_NAMES)
