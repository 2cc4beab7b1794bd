"""The keys of `backend.yaml`."""

import re
from itertools import combinations
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
StubType = Literal["string", "integer", "number", "boolean"]
ANSWER_VALUE = re.compile(r"\$\{([^{}]+)\}")


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class ColumnKeys(_Keys):
    """What a column means. Keys other than `mark` are for money."""

    mark: Literal["money", "free_text", "loose", "bookkeeping", "ordered"] = "money"
    """How it is compared. A lone word stands for this key."""
    currency: Text | None = None
    """An ISO 4217 code. By default USD."""
    currency_column: Text | None = None
    """The column that holds each row's currency."""
    minor_units: bool | None = None
    """Whether 1500 means 15.00. By default, true of whole numbers."""
    pays: Text | None = None
    """Each new row pays this amount out, to what that column names."""
    charges: Text | None = None
    """Each new row takes this amount, from what that column names."""
    charge_if: dict[str, str] = {}
    """With `pays`, the rows that take the money instead, such as `{kind: sale}`."""


Mark = Annotated[ColumnKeys, BeforeValidator(lambda v: {"mark": v} if isinstance(v, str) else v)]


class TableKeys(_Keys):
    called: Text | None = None
    """The word for one of its rows, in the API and in conversation, if the table's name does not give it."""
    known_as: Texts = []
    """The columns by which people name a row, such as an address's street, if they would not say its id."""
    key: Texts = []
    """The columns that tell its rows apart, if it has no primary key."""
    links: dict[str, Text] = {}
    """Foreign keys that the database does not declare, as `column: table.column`."""
    owned_by: Texts | None = None
    """The foreign keys that say whose a row is. By default all. `[]` if it is nobody's, as a product is."""
    columns: dict[str, Mark] = {}
    """What its columns mean."""


class ArgumentKeys(_Keys):
    type: Literal["string", "integer", "number", "boolean", "array", "object"] | None = None
    """Its JSON type."""
    place: Literal["path", "query", "header", "body"] | None = Field(default=None, alias="in")
    """Where it is sent."""
    required: bool | None = None
    """Whether it must be given."""
    description: Text | None = None
    """What the agent is told of it."""
    row: Text | None = None
    """What its value names, as `table.column`."""


class ToolKeys(_Keys):
    """Corrections to one operation, and what grading must know of it."""

    operation: Text | None = None
    """The `operationId` or MCP tool, if this tool is to have another name."""
    request: Text | None = None
    """The method and path, such as `POST /orders/{id}/cancel`, if the document lacks them."""
    description: Text | None = None
    """Replaces the document's."""
    arguments: dict[str, ArgumentKeys] = {}
    """Corrects or adds each."""
    only_arguments: bool = False
    """Drop the document's other query and body arguments."""
    form: bool | None = None
    """Send the body as a form, not as JSON."""
    permission: Literal["read", "suggest", "execute"] | None = None
    """By default `read` for GET, HEAD and MCP's `readOnlyHint`, and otherwise `execute`."""
    confirm: bool = False
    """The customer must agree first."""
    phrases: Texts = []
    """The words in which an agent proposes it."""
    authenticates: bool = False
    """It identifies the caller."""
    hands_off: bool = False
    """It passes the case to a person."""
    idempotency_key: Text | None = None
    """The header or argument in which the application takes one."""
    returns: Text | None = None
    """The table whose rows its answer shows."""
    shown_by: Texts = []
    """The reads that show whether this write went through."""


class LoginKeys(_Keys):
    """How each trial logs in.

    Values may hold `${customer.COLUMN}`, `${customer.TABLE.COLUMN}` for its last row in that table, and
    `${cookie.NAME}`; and from the last answer, `${answer.FIELD}` and `${header.NAME}`.
    """

    basic: Text | None = None
    """`USER:PASSWORD`, for basic authentication."""
    before: Text | None = None
    """A request to make first, such as `GET /login` for a CSRF cookie."""
    request: Text | None = None
    """The method and path, such as `POST /login`."""
    arguments: dict[str, Any] = Field(default={}, alias="with")
    """Its fields."""
    form: bool = False
    """Send them as a form."""
    headers: dict[str, Text] = {}
    """Sent with every call, as are the cookies that the application sets."""


class StubColumnKeys(ColumnKeys):
    """A field of an outside request that is recorded."""

    mark: Literal["money", "free_text", "loose", "bookkeeping"] | None = None  # type: ignore[assignment]
    """How it is compared."""
    type: StubType | None = None
    """Its JSON type."""
    field: Text | None = Field(default=None, alias="from")
    """Its name in the path, query or body, such as `metadata.order`. By default, the column's."""
    row: Text | None = None
    """What its value names, as `table.column`."""

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"type" if value in get_args(StubType) else "mark": value}
        is_money = isinstance(value, dict) and value.keys() & ColumnKeys.model_fields.keys()
        return {"mark": "money"} | value if is_money else value

    @model_validator(mode="after")
    def _require_number(self) -> Self:
        if self.mark == "money" and self.type in ("string", "boolean"):
            raise ValueError("money has the type integer or number")
        return self


class StubKeys(_Keys):
    """An outside service. Each request to it is a row in a table of the stub's name.

    Stubs that name the same variable are routes of one service.
    """

    variable: VariableName | None = None
    """The environment variable that gives the application its URL."""
    host_variable: VariableName | None = None
    """The variable that gives it the host alone."""
    port_variable: VariableName | None = None
    """The variable that gives it the port alone."""
    smtp: bool = False
    """A mail server, with the columns `to`, `sender` and `subject`. It needs `statewitness[smtp]`."""
    request: Annotated[str, Field(pattern=r"^[A-Z]+ /[^\s?]*$")] | None = None
    """The method and path that it takes, such as `POST /v1/charges/{charge}/refunds`. By default, any.

    Other requests get 404, and a row in `unmatched_requests`.
    """
    status: int = Field(default=200, ge=200, le=599)
    """That of its reply."""
    answer: Any = {}
    """JSON, or text. It may hold `${id}`, which is new for each request, and `${request.FIELD}`."""
    idempotency_key: Text | None = None
    """The header or field by which the service knows a repeat, which is then no second row."""
    columns: dict[str, StubColumnKeys] = {}
    """The fields to record."""

    @property
    def service(self) -> str:
        return self.variable or self.port_variable or ""

    @property
    def variables(self) -> list[str]:
        return [name for name in (self.variable, self.host_variable, self.port_variable) if name]

    @model_validator(mode="after")
    def _require_sense(self) -> Self:
        if not self.service:
            raise ValueError("give `variable` or `port_variable`, to tell the application its address")
        if self.smtp and (
            stray := self.model_fields_set & {"request", "status", "answer", "idempotency_key"}
        ):
            raise ValueError(f"an SMTP stub takes no `{min(stray)}`")
        for name in ANSWER_VALUE.findall(repr(self.answer)):
            if name != "id" and not name.startswith("request."):
                raise ValueError(f"an answer may hold ${{id}} and ${{request.FIELD}}, but not ${{{name}}}")
        return self


class DockerKeys(_Keys):
    image: Text
    """The application's, which must be on the engine already."""
    start: Text | None = None
    """A shell command. By default the image's own command, or `start` if it has none."""
    workers: Texts | None = None
    """In place of `workers`."""
    env: dict[str, str] = {}
    """Added to `env`. Variables of this machine, such as `PATH` and `HOME`, are not inherited."""
    port: int | None = Field(default=None, ge=1, le=65535)
    """Where it listens, which is also its `PORT`. By default the lowest that the image exposes, or 8000."""
    memory: str = Field(default="2g", pattern=r"^[1-9]\d*[mg]$")
    """The most that each container may use."""
    postgres_image: Text | None = None
    """By default the official `postgres`, in the template's major version."""


class BackendFile(_Keys):
    name: Text | None = None
    """For reports."""
    version: Text | None = None
    """The application's. A run does not resume under another."""
    start: Text
    """A shell command that stays in the foreground and listens on `127.0.0.1:$PORT`."""
    workers: Texts = []
    """Commands that run beside the application, such as a task queue's."""
    directory: Text = "."
    """Where the commands run, relative to this file."""
    ready: Text | None = None
    """A path that answers, with anything but 502 to 504, once it is up. It should read the database."""
    start_seconds: float = Field(default=60, gt=0)
    """How long to wait for that."""
    restart: bool = False
    """Start it afresh for each trial, if it keeps in memory what would change the next one."""
    env: dict[str, str] = {}
    """Variables to set. `${NAME}` takes one of yours, as it does in `database`, `openapi` and `login`.

    There are also `${PORT}`, the stubs' variables, and the clone's `${DATABASE_URL}`, `${DATABASE_HOST}`,
    `${DATABASE_PORT}`, `${DATABASE_USER}`, `${DATABASE_PASSWORD}` and `${DATABASE_NAME}`, which for SQLite is
    the file's path.
    """
    inherit: Texts = []
    """The variables of your environment that the application gets. It gets no others, not even `PATH`."""
    network: Literal["confined", "unconfined"] = "confined"
    """`unconfined` allows writes outside Docker, where the application can reach any network."""
    docker: DockerKeys | None = None
    """For `--sandbox docker`."""

    database: Text
    """The template: `postgresql://USER@HOST/NAME`, `sqlite:///FILE` or a path. It is only read."""
    settle_seconds: float = Field(default=1, ge=0, le=30)
    """How long after a call the application may go on changing rows."""
    customers: Text | None = None
    """The table of those whom the agent serves. A row belongs to the one that its foreign keys lead to."""
    tables: dict[str, TableKeys] = {}
    """What the schema does not say, by table."""
    noise: Texts = []
    """Changes that are not graded: `TABLE`, `TABLE.COLUMN` or `*.COLUMN`. The certificate lists them."""

    openapi: Text | None = None
    """An OpenAPI 3 or Swagger 2 document: a file, a URL, or a path on the application."""
    prefix: str | None = None
    """What comes before the document's paths, if its `servers` or `basePath` is wrong."""
    mcp: Text | None = None
    """Or the path of its MCP server, over streamable HTTP."""
    host: Text = "localhost"
    """The `Host` of tool calls. It is fixed, so that ids that are URLs are the same in every trial."""
    login: LoginKeys = LoginKeys()
    """How each trial logs in. What that changes is not graded."""
    tools: dict[str, ToolKeys] | None = None
    """Those that the agent is offered, by `operationId`. By default all, if there are 30 or fewer.

    With neither `openapi` nor `mcp`, give each a `request`.
    """
    stubs: dict[str, StubKeys] = {}
    """Stand-ins for the outside services that the application calls."""

    policy: Text | None = None
    """The file of rules that the agent is given."""

    @field_validator("stubs")
    @classmethod
    def _require_distinct(cls, stubs: dict[str, StubKeys]) -> dict[str, StubKeys]:
        for name in stubs:
            if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
                raise ValueError(f"{name!r} is to name a table, so use only letters, digits and _")
        for (first, one), (second, other) in combinations(stubs.items(), 2):
            if one.service == other.service and (one.smtp or other.smtp or one.request == other.request):
                raise ValueError(f"{first} and {second} take the same requests at {one.service}")
        return stubs

    @property
    def commands(self) -> dict[str, str]:
        """Each by its name in messages."""
        workers = {f"Worker {number}": command for number, command in enumerate(self.workers, 1)}
        return {"The application": self.start, **workers}
