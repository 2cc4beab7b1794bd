"""An HTTP service: which stub takes a request, what is recorded of it, and what it is answered."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote

from statewitness_sandbox.backend.api.decoding import body_of
from statewitness_sandbox.backend.api.encoding import text_of
from statewitness_sandbox.backend.api.operation import PLACEHOLDER
from statewitness_sandbox.backend.api.secrets import Secrets, is_secret_name
from statewitness_sandbox.backend.config import ANSWER_VALUE, StubKeys
from statewitness_sandbox.backend.stubs.fields import Fields, dotted, flattened, row_of, sources_of
from statewitness_sandbox.backend.stubs.ledger import Ledger
from statewitness_sandbox.backend.stubs.tables import UNMATCHED, cell_of
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.http import RawRequest, RawResponse, header
from statewitness_sandbox.contracts.schema import Table

_LONGEST_TEXT = 300
_SHORTEST_SECRET = 8


class HttpService:
    """The stubs that share one address."""

    def __init__(
        self,
        stubs: Mapping[str, StubKeys],
        tables: Mapping[str, Table],
        ledger: Ledger,
        env: Mapping[str, str],
    ) -> None:
        self._name = next(iter(stubs.values())).service
        self._stubs = dict(sorted(stubs.items(), key=lambda item: item[1].request is None))
        self._tables = tables
        self._ledger = ledger
        self._env = dict(env)

    def answer(self, request: RawRequest) -> RawResponse | None:
        """None if the connection is to be dropped."""
        target, _, query = request.target.partition("?")
        path = unquote(re.sub(r"^\w+://[^/]*", "", target))
        sent = dict(flattened(dict(parse_qsl(query, keep_blank_values=True))))
        sent |= flattened(body_of(request))
        stub, in_path = self._match(request.method, path)
        fields = sent | in_path
        secrets = self._secrets(request, fields)
        names = sorted(name for name, value in sent.items() if not isinstance(value, dict | list))
        # Text that is no form at all can parse as the name of a field.
        listed = ", ".join(name for name in names if re.fullmatch(r"[\w.-]{1,60}", name))
        seen = {"method": request.method, "path": path, "fields": listed}
        seen = {name: text[:_LONGEST_TEXT] for name, text in secrets.hidden(seen).items()}
        if stub is None:
            return self.unmatched(seen, 404, "No stub in backend.yaml takes this request.")
        keys, table = self._stubs[stub], self._tables[stub]
        key = keys.idempotency_key and (
            header(request.headers, keys.idempotency_key.lower()) or fields.get(dotted(keys.idempotency_key))
        )
        row = seen | row_of(keys, table, fields, secrets)
        fate, fresh_id = self._ledger.receive(stub, [row], text_of(key) if key else None)
        if fate == "conflict":
            return self.unmatched(seen, 400, "This idempotency key was used for another request.")
        if fate != "answered":
            return _error(503, "The service is unavailable.") if fate == "refused" else None
        # A form's fields are all text, and a column gives one its type.
        typed = {
            source: cell_of(table.columns[name], fields.get(source))
            for name, source in sources_of(keys).items()
            if table.columns[name].python_type is not str and isinstance(fields.get(source), str)
        }
        values = {f"request.{name}": value for name, value in (fields | typed).items()} | {"id": fresh_id}
        return _response(keys.status, _filled(keys.answer, values))

    def unmatched(self, seen: Row, status: int, message: str) -> RawResponse:
        self._ledger.receive(UNMATCHED, [{"service": self._name} | seen])
        return _error(status, message)

    def _match(self, method: str, path: str) -> tuple[str | None, Fields]:
        for name, keys in self._stubs.items():
            if keys.request is None:
                return name, {}
            wanted, template = keys.request.split()
            parts = PLACEHOLDER.split(template.rstrip("/"))
            pattern = "/*" + "([^/]+)".join(map(re.escape, parts[::2])) + "/?"
            if method == wanted and (found := re.fullmatch(pattern, path)):
                return name, dict(zip(parts[1::2], found.groups(), strict=True))
        return None, {}

    def _secrets(self, request: RawRequest, fields: Fields) -> Secrets:
        secrets = Secrets()
        secrets.add_fields(self._env, _SHORTEST_SECRET)
        secrets.add_fields({name.rpartition(".")[2]: value for name, value in fields.items()})
        for name, value in request.headers:
            if is_secret_name(name):
                secrets.add_header(value)
        return secrets


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A text that is one `${…}` and no more gives the value with its own type."""
    if isinstance(template, dict):
        return {name: _filled(item, values) for name, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if whole := ANSWER_VALUE.fullmatch(template):
        return values.get(dotted(whole[1]))
    return ANSWER_VALUE.sub(lambda found: text_of(values.get(dotted(found[1]), "")), template)


def _error(status: int, message: str) -> RawResponse:
    return _response(status, {"error": {"message": message}})


def _response(status: int, answer: Any) -> RawResponse:
    if status in (204, 304):
        return RawResponse(status)
    kind, text = (
        ("text/plain", answer) if isinstance(answer, str) else ("application/json", json.dumps(answer))
    )
    body = text.encode(errors="replace")
    headers = (("Content-Type", f"{kind}; charset=utf-8"), ("Content-Length", str(len(body))))
    return RawResponse(status, headers, body)
