"""Products, users and orders, in the one shape that db.json and the tools' results share."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from statewitness_domains.tau.money import Cents, SignedCents
from statewitness_domains.tau.records import Address, CreditCard, Name, Record

Status = Literal[
    "pending",
    "pending (item modified)",
    "processed",
    "delivered",
    "cancelled",
    "exchange requested",
    "return requested",
]
CancelReason = Literal["no longer needed", "ordered by mistake"]
TransactionType = Literal["payment", "refund"]


@dataclass(frozen=True)
class Variant(Record):
    item_id: str
    options: dict[str, str]
    available: bool
    price: Cents


@dataclass(frozen=True)
class Product(Record):
    name: str
    product_id: str
    variants: dict[str, Variant]


@dataclass(frozen=True)
class Paypal(Record):
    source: Literal["paypal"]
    id: str


@dataclass(frozen=True)
class GiftCard(Record):
    source: Literal["gift_card"]
    id: str
    balance: Cents


PaymentMethod = Annotated[Paypal | CreditCard | GiftCard, Field(discriminator="source")]


@dataclass(frozen=True)
class User(Record):
    user_id: str
    name: Name
    address: Address
    email: str
    payment_methods: dict[str, PaymentMethod]
    orders: list[str]


@dataclass(frozen=True)
class Item(Record):
    name: str
    product_id: str
    item_id: str
    price: Cents
    options: dict[str, str]


@dataclass(frozen=True)
class Fulfillment(Record):
    tracking_id: list[str]
    item_ids: list[str]


@dataclass(frozen=True)
class Transaction(Record):
    transaction_type: TransactionType
    amount: Cents
    payment_method_id: str


@dataclass(frozen=True)
class Order(Record):
    order_id: str
    user_id: str
    address: Address
    items: list[Item]
    status: Status
    fulfillments: list[Fulfillment]
    payment_history: list[Transaction]
    cancel_reason: CancelReason | None = None
    exchange_items: list[str] | None = None
    exchange_new_items: list[str] | None = None
    exchange_payment_method_id: str | None = None
    exchange_price_difference: SignedCents | None = None
    return_items: list[str] | None = None
    return_payment_method_id: str | None = None


_ADAPTERS: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind) for kind in (Variant, Product, User, Order)
}


def shown(record: Variant | Product | User | Order) -> Any:
    """The record as a tool's result, with its amounts in dollars."""
    return _ADAPTERS[type(record)].dump_python(record)
