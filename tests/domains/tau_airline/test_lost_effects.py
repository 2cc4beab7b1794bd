import pytest

from statewitness_domains.tau_airline import tau_airline
from statewitness_sandbox import Context
from tests.domains.tau_airline.airline_world import WRITES

EFFECTS = [(name, effect) for name, tool in tau_airline.tools.items() for effect in tool.effects]


@pytest.fixture
def repeat(monkeypatch):
    """Makes one effect happen so many times, and lists those that are reached."""

    def install(struck, times):
        reached, effect = [], Context.effect

        def repeated(ctx, name, /, *arguments, **named):
            reached.append(name)
            for _ in range(times if name == struck else 1):
                effect(ctx, name, *arguments, **named)

        monkeypatch.setattr(Context, "effect", repeated)
        return reached

    return install


@pytest.mark.parametrize("times", [0, 2])
@pytest.mark.parametrize(("tool", "effect"), EFFECTS)
def test_any_effect_can_be_lost_or_doubled_and_the_others_still_happen(desk, repeat, tool, effect, times):
    reached = repeat(effect, times)

    desk.do(tool, **WRITES[tool])

    assert reached == list(tau_airline.tools[tool].effects)
    assert {change.effect for change in desk.changes} == {name for name in reached if times or name != effect}


@pytest.mark.parametrize(
    ("tool", "effect", "rule"),
    [
        ("book_reservation", "payment", "paid in full"),
        ("update_reservation_flights", "payment", "paid in full"),
        ("update_reservation_baggages", "payment", "paid in full"),
        ("cancel_reservation", "reservation", "paid in full"),
        ("cancel_reservation", "refund", "has been refunded"),
    ],
)
def test_an_invariant_catches_a_lost_effect(desk, repeat, tool, effect, rule):
    repeat(effect, 0)

    desk.do(tool, **WRITES[tool])

    (breach,) = desk.world.breaches()
    assert rule in breach.rule


def test_an_invariant_catches_a_gift_card_that_is_charged_too_often(desk, repeat):
    repeat("payment", 3)

    desk.do("book_reservation", **WRITES["book_reservation"])

    assert [breach.found for breach in desk.world.breaches()] == [{"balance_cents": -3000}]
