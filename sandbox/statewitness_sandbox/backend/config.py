"""The keys of `backend.yaml`."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class ColumnKeys(_Keys):
    """What a column means. Keys other than `mark` are for money."""

    mark: Literal["money", "free_text", "loose", "bookkeeping", "ordered"] = "money"
    currency: Text | None = None
    currency_column: Text | None = None
    minor_units: bool | None = None
    pays: Text | None = None
    """Each new row pays this amount out, to what that column names."""
    charges: Text | None = None
    """Each new row takes this amount, from what that column names."""
    charge_if: dict[str, str] = {}
    """With `pays`, the rows that take the money instead."""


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
    columns: dict[str, Mark] = {}


class ArgumentKeys(_Keys):
    type: Literal["string", "integer", "number", "boolean", "array", "object"] | None = None
    place: Literal["path", "query", "header", "body"] | None = Field(default=None, alias="in")
    required: bool | None = None
    description: Text | None = None
    row: Text | None = None
    """What its value names, as `table.column`."""


class ToolKeys(_Keys):
    """Corrections to one operation, and what grading must know of it."""

    operation: Text | None = None
    """The `operationId` or MCP tool, if this tool is to have another name."""
    request: Text | None = None
    """The method and path, such as `POST /orders/{id}/cancel`, if the document lacks them."""
    description: Text | None = None
    arguments: dict[str, ArgumentKeys] = {}
    only_arguments: bool = False
    """Drop the document's other query and body arguments."""
    form: bool | None = None
    """Send the body as a form, not as JSON."""
    permission: Literal["read", "suggest", "execute"] | None = None
    """By default `read` for GET and HEAD, and otherwise `execute`."""
    confirm: bool = False
    phrases: Texts = []
    authenticates: bool = False
    hands_off: bool = False
    idempotency_key: Text | None = None
    """The header or argument in which the application takes one."""
    returns: Text | None = None
    """The table whose rows its answer shows."""
    shown_by: Texts = []
    """The reads that show whether this write went through."""
    stubs: Texts = []
    """The stubs that it sends requests to."""


class LoginKeys(_Keys):
    """How each trial logs in.

    Values may hold `${customer.COLUMN}` and `${cookie.NAME}`; and from the last answer, `${answer.FIELD}` and
    `${header.NAME}`.
    """

    basic: Text | None = None
    """`USER:PASSWORD`, for basic authentication."""
    before: Text | None = None
    """A request to make first, such as `GET /login` for a CSRF cookie."""
    request: Text | None = None
    arguments: dict[str, Any] = Field(default={}, alias="with")
    form: bool = False
    headers: dict[str, Text] = {}
    """Sent with every call, as are the cookies that the application sets."""


class StubKeys(_Keys):
    """An outside service. Each request to it is a row in a table of the stub's name."""

    variable: Text
    """The environment variable that gives the application its address."""
    request: Text | None = None
    """The method and path that it takes. By default, any."""
    status: int = Field(default=200, ge=200, le=599)
    answer: Any = {}
    columns: dict[str, Mark] = {}


class DockerKeys(_Keys):
    image: Text
    start: Text | None = None
    """The command in the container. By default, `start`."""
    postgres_image: Text | None = None


class BackendFile(_Keys):
    name: Text | None = None
    version: Text | None = None
    """The application's. A run does not resume under another."""
    start: Text
    workers: Texts = []
    """Commands that run beside the application, such as a task queue's."""
    directory: Text = "."
    """Where the commands run, relative to this file."""
    ready: Text | None = None
    """A path that answers once the application is up. It should read the database."""
    start_seconds: float = Field(default=60, gt=0)
    env: dict[str, str] = {}
    inherit: Texts = []
    """The variables of your environment that the application gets."""
    network: Literal["confined", "unconfined"] = "confined"
    docker: DockerKeys | None = None

    database: Text
    settle_seconds: float = Field(default=1, ge=0, le=30)
    """How long after a write the application may go on changing rows."""
    customers: Text | None = None
    tables: dict[str, TableKeys] = {}
    noise: Texts = []

    openapi: Text | None = None
    prefix: str | None = None
    """What comes before the document's paths, if its `servers` or `basePath` is wrong."""
    mcp: Text | None = None
    host: Text = "localhost"
    """The `Host` of tool calls. It is fixed, so that ids that are URLs are the same in every trial."""
    login: LoginKeys = LoginKeys()
    tools: dict[str, ToolKeys] | None = None
    stubs: dict[str, StubKeys] = {}

    policy: Text | None = None

    @property
    def commands(self) -> dict[str, str]:
        """Each by its name in messages."""
        workers = {f"Worker {number}": command for number, command in enumerate(self.workers, 1)}
        return {"The application": self.start, **workers}
