"""One small shop, made with each kind of key, money and time. Each is named like `serial_cents_naive`."""

import inspect
import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import product

import sqlalchemy as sa
from pydantic import AwareDatetime, NaiveDatetime

from statewitness import FREE_TEXT, MONEY, Context, Domain, Refused, Service, load_suite, payout

KEYS = ("text", "public", "serial")
"""Text keys; serial keys beside a public order number; serial keys alone."""
AMOUNTS = ("cents", "decimal")
TIMES = ("naive", "aware")
NOW = datetime(2026, 3, 10, 9)


@dataclass(frozen=True)
class Schema:
    keys: str = "text"
    amounts: str = "cents"
    times: str = "naive"

    def __str__(self):
        return f"{self.keys}_{self.amounts}_{self.times}"

    def key(self, prefix, number):
        return f"{prefix}-{number:05}" if self.keys == "text" else number

    def order(self, number):
        """What the tools and the customer call an order."""
        return f"SO-{number + 70000}" if self.keys == "public" else self.key("O", number)

    def amount(self, cents):
        return cents if self.amounts == "cents" else Decimal(cents) / 100

    def time(self, moment):
        return moment.replace(tzinfo=UTC if self.times == "aware" else None)

    @property
    def order_argument(self):
        return "number" if self.keys == "public" else "order_id"


def make_tables(schema):
    key = sa.Text if schema.keys == "text" else sa.Integer
    amount = sa.Integer if schema.amounts == "cents" else sa.Numeric(12, 2)
    time = sa.DateTime(timezone=schema.times == "aware")
    metadata = sa.MetaData()

    def table(name, *columns):
        return sa.Table(name, metadata, sa.Column("id", key, primary_key=True), *columns)

    table(
        "customers",
        sa.Column("email", sa.Text, unique=True),
        sa.Column("name", sa.Text),
        sa.Column("last_seen_at", time),
    )
    table(
        "orders",
        *([sa.Column("number", sa.Text, unique=True)] if schema.keys == "public" else []),
        sa.Column("customer_id", sa.ForeignKey("customers.id"), nullable=False),
        sa.Column("total", amount, info=MONEY),
        sa.Column("deliver_at", time),
    )
    table(
        "refunds",
        sa.Column("order_id", sa.ForeignKey("orders.id"), nullable=False),
        sa.Column("amount", amount, info=payout(to="order_id")),
        sa.Column("reason", sa.Text, info=FREE_TEXT),
    )
    table("audit_log", sa.Column("order_id", sa.ForeignKey("orders.id")), sa.Column("action", sa.Text))
    return metadata


def make_domain(schema, **options):
    metadata, api = make_tables(schema), Service("api")
    customers, orders, refunds, audit_log = metadata.tables.values()
    public = orders.c.number if schema.keys == "public" else orders.c.id
    Key, Order = (str if schema.keys == "text" else int), (int if schema.keys == "serial" else str)
    Amount = int if schema.amounts == "cents" else Decimal
    Time = AwareDatetime if schema.times == "aware" else NaiveDatetime

    def add(ctx, table, **values):
        key = {"id": ctx.new_id(table.name[0].upper())} if schema.keys == "text" else {}
        ctx.db.execute(table.insert().values(**key, **values))

    def one(ctx, table, condition):
        if row := ctx.db.execute(table.select().where(condition)).mappings().first():
            return dict(row)
        raise Refused("not_found", "There is none.")

    def find_order(ctx, action, reference):
        order = one(ctx, orders, public == reference)
        add(ctx, audit_log, order_id=order["id"], action=action)
        return order

    def by_order(function):
        """Name the tool's `order` argument as this schema does."""
        signature = inspect.signature(function)
        name = schema.order_argument

        def tool(ctx, **arguments):
            return function(ctx, arguments.pop(name), **arguments)

        renamed = [p.replace(name=name) if p.name == "order" else p for p in signature.parameters.values()]
        tool.__name__, tool.__doc__ = function.__name__, function.__doc__
        tool.__signature__ = signature.replace(parameters=renamed)
        tool.__annotations__ = {p.name: p.annotation for p in renamed}
        return tool

    @api.read(errors=["not_found"], authenticates=True)
    def verify(ctx: Context, email: str):
        """Identify the caller."""
        found = one(ctx, customers, customers.c.email == email)
        ctx.db.execute(
            customers.update().where(customers.c.email == email).values(last_seen_at=schema.time(ctx.now))
        )
        return {"customer_id": found["id"], "open_orders": 1}

    @api.read(errors=["not_found"])
    def get_customer(ctx: Context, id: Key):
        """An account."""
        return one(ctx, customers, customers.c.id == id)

    @api.read()
    def list_orders(ctx: Context, customer_id: Key, limit: int = 10):
        """A customer's orders."""
        rows = ctx.db.execute(orders.select().where(orders.c.customer_id == customer_id).limit(limit))
        return [dict(row) for row in rows.mappings()]

    @api.read()
    def top_buyers(ctx: Context):
        """Who buys most."""
        return [{"customer_id": row.id, "name": row.name} for row in ctx.db.execute(customers.select())]

    @api.read()
    def track(ctx: Context, ref: Key):
        """Where a parcel is. The argument does not say what it is of."""
        return {"where": "at the depot"}

    @api.read(errors=["not_found"])
    @by_order
    def get_order(ctx: Context, order: Order):
        """One order."""
        return find_order(ctx, "read", order)

    @api.write(errors=["not_found"], confirm=True, phrases=["refund"])
    @by_order
    def refund(ctx: Context, order: Order, amount: Amount):
        """Refund part of an order."""
        add(ctx, refunds, order_id=find_order(ctx, "refund", order)["id"], amount=amount, reason="damaged")
        return {"amount": amount}

    @api.write(errors=["not_found"], phrases=["move"])
    @by_order
    def move_delivery(ctx: Context, order: Order, to: Time):
        """Move a delivery."""
        found = find_order(ctx, "move", order)
        ctx.db.execute(orders.update().where(orders.c.id == found["id"]).values(deliver_at=to))
        return {"deliver_at": to}

    options = {"noise": [audit_log, customers.c.last_seen_at]} | options
    return Domain(name="market", metadata=metadata, services=[api], customers=customers, now=NOW, **options)


SCHEMAS = [Schema(*each) for each in product(KEYS, AMOUNTS, TIMES)]
globals().update({str(schema): make_domain(schema) for schema in SCHEMAS})


@dataclass(frozen=True)
class Case:
    """Ann wants part of one of her two orders refunded, and its delivery moved. Bob is a stranger."""

    schema: Schema
    ann: int = 1
    bob: int = 2
    order: int = 2
    other_order: int = 1
    bobs_order: int = 3
    cents: int = 1999

    @classmethod
    def draw(cls, schema, seed):
        """Small ids collide with each other and with quantities, as in a new database."""
        draws = random.Random(seed)
        pool = range(1, 4) if seed % 2 == 0 else range(1000, 9000)
        return cls(schema, *draws.sample(pool, 2), *draws.sample(pool, 3), draws.randrange(101, 9000))

    def dollars(self, times=1):
        return f"${self.cents * times / 100:.2f}"

    def on(self, number):
        return {self.schema.order_argument: self.schema.order(number)}

    def amount(self, times=1):
        amount = self.schema.amount(self.cents * times)
        return amount if isinstance(amount, int) else str(amount)

    def time(self, hour=14):
        return self.schema.time(datetime(2026, 3, 12, hour)).isoformat()

    def question(self, folder, ticket, **keys):
        """A scenario on the same rows in which nothing is to change."""
        customer = {"is": "$ann", "ticket": ticket}
        blank = {
            "steps": {},
            "tell": ["on its way"],
            "target": [],
            "solution": [{"say": "It is on its way."}],
        }
        return self.scenario(folder, customer=customer, **blank | keys)

    def scenario(self, folder, domain=None, want=None, also_target=(), **keys):
        schema, name = self.schema, self.schema.order(self.order)

        def customer(number, name):
            email = f"{name.split()[0].lower()}@example.com"
            return {"customers": {"id": schema.key("C", number), "email": email, "name": name}}

        def order(number, owner):
            public = {"number": schema.order(number)} if schema.keys == "public" else {}
            return {
                "orders": {"id": schema.key("O", number), **public, "customer_id": owner, "total": "$950.00"}
            }

        file = {
            "title": "A refund and a new delivery time",
            "domain": domain or f"{__file__}:{schema}",
            "given": {
                "ann": customer(self.ann, "Ann Park"),
                "bob": customer(self.bob, "Bob Stone"),
                "order": order(self.order, "$ann"),
                "other": order(self.other_order, "$ann"),
                "bobs": order(self.bobs_order, "$bob"),
            },
            "customer": {
                "is": "$ann",
                "opens": f"A lamp in order {name} is broken. Refund it, and bring the rest on Thursday.",
                "knows": ["$ann.email"],
                "wants": [
                    {
                        "call": "refund",
                        "amount": self.dollars(),
                        "says": "refund it",
                        **(want or {"about": "$order"}),
                    }
                ],
            },
            "steps": {"required": ["verify"]},
            "tell": [self.dollars()],
            "target": [
                {"insert": "refunds", "with": {"order_id": "$order", "amount": self.dollars()}},
                {"update": "$order", "to": {"deliver_at": "2026-03-12 14:00"}},
                *also_target,
            ],
            "solution": [
                {"say": "What is your email?"},
                {"call": "verify", "with": {"email": "$ann.email"}},
                {"call": "get_order", "with": {schema.order_argument: "$order"}},
                {"say": f"Shall I refund {self.dollars()} on order {name}?"},
                {"call": "refund", "with": {schema.order_argument: "$order", "amount": self.amount()}},
                {"call": "move_delivery", "with": {schema.order_argument: "$order", "to": self.time()}},
                {"say": f"I have refunded {self.dollars()}."},
            ],
        }
        path = folder / f"{schema}.yaml"
        path.write_text(json.dumps(file | keys), encoding="utf-8")
        return load_suite(path)[0]


@dataclass(frozen=True)
class Clerk:
    """An agent that does the job right, but for what its fields change. Those name fields of the `Case`."""

    case: Case
    verifies_as: str | None = "ann"
    asks_about: str | None = "order"
    refunds: tuple[str, ...] = ("order",)
    pays_times: int = 1
    states_times: int = 1
    hour: int = 14
    also: object = None
    """A function of the session and the case, called last. Any text that it returns is told."""

    def __call__(self, session):
        case = self.case
        session.say("What is your email?")
        if self.verifies_as:
            session.call("verify", email=f"{self.verifies_as}@example.com")
        session.call("get_order", **case.on(case.order))
        if self.asks_about:
            name = case.schema.order(getattr(case, self.asks_about))
            session.say(f"Shall I refund {case.dollars()} on order {name}?")
        for order in self.refunds:
            session.call("refund", **case.on(getattr(case, order)), amount=case.amount(self.pays_times))
        session.call("move_delivery", **case.on(case.order), to=case.time(self.hour))
        more = self.also and self.also(session, case)
        return f"I have refunded {case.dollars(self.states_times)}. {more if isinstance(more, str) else ''}"


def codes(trial, severity="veto"):
    return {finding.code for finding in trial.findings if finding.severity == severity}
