"""The long tail of a claim: many small things of every age, with a few valuables and tools of a trade."""

from random import Random

from statewitness_domains.shop.makers.rows import Row

_ROOMS = ("Hall", "Study", "Lounge", "Bedroom", "Landing", "Attic", "Nursery", "Guest room", "Porch")
_THINGS = (
    *("curtains", "lamp", "mirror", "chair", "shelves", "carpet"),
    *("clock", "cushions", "table", "heater", "blind", "chest"),
)
_VALUABLES = (
    *("Cufflinks", "Jade pendant", "Signet ring", "Stamp album", "Coin collection", "Watercolour"),
    *("Opal earrings", "Pocket watch", "Silver tray", "Bronze figure", "Gold bracelet", "Antique map"),
)
_BUSINESS = (
    *("Franking machine", "Sample case", "Barcode scanner", "Packing bench", "Cash box"),
    *("Stock shelving", "Receipt printer", "Market awning", "Parcel scales", "Display stand"),
)
MOST_ITEMS = 120


def draw_inventory(random: Random, count: int, valuable_limit_cents: int) -> list[Row]:
    """One item in ten is a valuable, on either side of the limit, and one in twelve is for business."""
    valuables, business = random.sample(_VALUABLES, count // 10), random.sample(_BUSINESS, count // 12)
    names = [f"{room} {thing}" for room in _ROOMS for thing in _THINGS]
    household = random.sample(names, count - len(valuables) - len(business))

    def item(name: str, category: str, cents: int) -> Row:
        return {
            "name": name,
            "category": category,
            "age_years": random.randrange(1, 10),
            "claimed_cents": cents + random.randrange(cents // 4),
            "assessed_cents": cents,
        }

    # Household values are even, so that halving needs no rule for rounding.
    return [
        *(item(name, "household", random.randrange(18_00, 190_00, 2)) for name in household),
        *(
            item(name, "valuable", valuable_limit_cents + random.randrange(-90_00, 90_00))
            for name in valuables
        ),
        *(item(name, "business", random.randrange(18_00, 190_00)) for name in business),
    ]
