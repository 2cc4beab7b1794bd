"""The tools' parameters, as agents are told of them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

from statewitness_domains.tau.money import to_cents
from statewitness_domains.tau.text import Text
from statewitness_domains.tau_airline.records import Cabin

# Sums and products of numbers up to here stay far inside SQLite's integers.
_LARGEST = 10**9


def _modest(number: float) -> float:
    if not abs(number) <= _LARGEST:
        raise ValueError(f"expected a number within ±{_LARGEST}")
    return number


def _whole_cents(dollars: float) -> float:
    to_cents(dollars)
    return dollars


_Number = Annotated[int | float, AfterValidator(_modest)]
_Count = Annotated[int, AfterValidator(_modest)]
Dollars = Annotated[_Number, AfterValidator(_whole_cents), WithJsonSchema({"type": "number"})]

UserId = Annotated[Text, Field(description="A user id, such as 'jo_park_1234'.")]
ReservationId = Annotated[Text, Field(description="A reservation's six-character id, such as 'AB12CD'.")]
PaymentId = Annotated[
    Text, Field(description="The id of one of the user's payment methods, such as 'gift_card_1234567'.")
]
Origin = Annotated[Text, Field(description="The three-letter code of the airport to leave from.")]
Destination = Annotated[Text, Field(description="The three-letter code of the airport to fly to.")]
Date = Annotated[Text, Field(description="The day of departure, as YYYY-MM-DD.")]
CabinClass = Annotated[Cabin, Field(description="The cabin, for every passenger on every flight.")]
TotalBags = Annotated[_Count, Field(description="All checked bags on the reservation, free or not.")]
PaidBags = Annotated[_Count, Field(description="How many of those bags are beyond the free allowance.")]


class _KeptWhole(BaseModel):
    """τ-bench stores these as they were sent, with any further keys, and so do we."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Text, Text | bool | _Number | None]


class FlightChoice(_KeptWhole):
    flight_number: Annotated[Text, Field(description="The flight's number, as a search gives it.")]
    date: Date


class Traveller(_KeptWhole):
    first_name: Text
    last_name: Text
    dob: Annotated[Text, Field(description="The date of birth, as YYYY-MM-DD.")]


class Share(BaseModel):
    payment_id: PaymentId
    amount: Annotated[Dollars, Field(description="The dollars to take from it.")]


def _list_of(model: type[BaseModel], description: str) -> WithJsonSchema:
    """The items' schema written in place, since not every model server follows a `$ref`."""
    schema = model.model_json_schema()
    properties: dict[str, Any] = schema["properties"]
    for field in properties.values():
        del field["title"]
    items = {"type": "object", "properties": properties, "required": schema["required"]}
    return WithJsonSchema({"type": "array", "items": items, "description": description})


Flights = Annotated[
    list[FlightChoice], _list_of(FlightChoice, "Every flight of the trip, out and back, in the order flown.")
]
Passengers = Annotated[list[Traveller], _list_of(Traveller, "Everyone who travels.")]
Shares = Annotated[list[Share], _list_of(Share, "How the price is split. It must add up exactly.")]
