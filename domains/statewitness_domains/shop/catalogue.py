"""What the shop sells."""

ONLY_VARIANT = "standard"

_COLOURS = ("black", "white", "green")
_SIZES = ("small", "medium", "large")
_WOODS = ("oak", "walnut", "birch")

FAMILIES = {
    "Alder Desk Lamp": (39, _COLOURS),
    "Brook Kettle": (49, _COLOURS),
    "Cove Rain Jacket": (119, _SIZES),
    "Dale Wool Sweater": (79, _SIZES),
    "Ember Frying Pan": (44, _SIZES),
    "Fern Plant Pot": (14, _SIZES),
    "Glen Backpack": (69, _COLOURS),
    "Heath Bookshelf": (189, _WOODS),
    "Isle Bath Towel": (19, _COLOURS),
    "Juniper Side Table": (129, _WOODS),
    "Kestrel Headphones": (159, _COLOURS),
    "Larch Picture Frame": (17, _WOODS),
    "Moor Hiking Socks": (11, _SIZES),
    "North Espresso Machine": (579, _COLOURS),
    "Orchard Cutting Board": (29, _WOODS),
    "Pike Water Bottle": (21, _COLOURS),
    "Quarry Standing Desk": (649, _WOODS),
    "Ridge Office Chair": (289, _COLOURS),
    "Shore Cotton Shirt": (34, _SIZES),
    "Tarn Keyboard": (89, _COLOURS),
}
"""The background's products: for each name, its price in dollars and its variants."""

ONE_OFFS = (
    "Bamboo Steamer",
    "Brass Compass",
    "Canvas Hammock",
    "Cedar Birdhouse",
    "Ceramic Teapot",
    "Copper Saucepan",
    "Cork Dartboard",
    "Denim Apron",
    "Enamel Colander",
    "Felt Slippers",
    "Folding Stepladder",
    "Glass Terrarium",
    "Granite Mortar",
    "Jute Doormat",
    "Leather Satchel",
    "Linen Tablecloth",
    "Maple Ukulele",
    "Marble Chessboard",
    "Pocket Binoculars",
    "Rattan Hamper",
    "Silk Pillowcase",
    "Solar Lantern",
    "Velvet Footstool",
    "Wicker Bassinet",
)
"""Names for a scenario's products. No two share a word, so that one word tells which is meant."""
