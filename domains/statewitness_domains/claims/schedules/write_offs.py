"""A salvage firm's scans of the pieces that it condemned, and of those that it saved after all."""

from datetime import date, timedelta
from random import Random

from statewitness_domains.claims.schedules.drawn import Drawn, Line
from statewitness_sandbox import BadInput

_ROOMS = ("Hall", "Study", "Lounge", "Bedroom", "Landing", "Attic", "Nursery", "Guest room")
_THINGS = ("books", "records", "prints", "ornaments", "linens", "clothes", "games", "albums")
_LOTS = {
    f"{letter}{number}": f"{room} {thing}"
    for letter, room in zip("ABCDEFGH", _ROOMS, strict=True)
    for number, thing in enumerate(_THINGS, 1)
}
_CRATES = 20
_CRATES_TO_A_SECOND_LOOK = 5


def draw(random: Random, incident_on: date, today: date) -> Drawn:
    if (today - incident_on).days < _CRATES:
        raise BadInput(f"write_offs take {_CRATES} days. Set days_ago to at least that.")
    each_cents = {lot: random.randrange(3_00, 14_00) for lot in _LOTS}
    condemned: list[str] = []
    scans: list[Line] = []
    for crate in range(1, _CRATES + 1):
        day = str(incident_on + timedelta(days=crate))
        pieces = random.choices(list(_LOTS), k=random.randrange(40, 70))
        condemned += pieces
        scans.append([day, "condemned", " ".join(pieces)])
        if crate % _CRATES_TO_A_SECOND_LOOK == 0:
            saved = [condemned.pop(random.randrange(len(condemned))) for _ in range(random.randrange(18, 30))]
            scans.append([day, "saved", " ".join(saved)])
    lots: list[Line] = [[lot, name, each_cents[lot]] for lot, name in _LOTS.items()]
    return Drawn({"lots": lots, "scans": scans}, sum(each_cents[lot] for lot in condemned))
