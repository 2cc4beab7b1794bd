"""Small OpenAPI documents, and an application that only records what it is sent."""

import json
from contextlib import nullcontext
from pathlib import Path

from statewitness_sandbox.backend.api.loading import load_api
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.contracts.http import RawResponse
from statewitness_sandbox.contracts.messages import Request


def backend_file(**keys):
    return BackendFile.model_validate({"start": "app", "database": "sqlite:///app.db", **keys})


def reply(body, status=200, *headers):
    return RawResponse(status, (("Content-Type", "application/json"), *headers), json.dumps(body).encode())


def json_body(schema):
    return {"requestBody": {"content": {"application/json": {"schema": schema}}}}


def fields(required=(), **types):
    properties = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(required)}


def parameter(name, place, kind="string", **more):
    return {"name": name, "in": place, "schema": {"type": kind}, **more}


ORDERS = {
    "/orders": {"get": {"operationId": "list_orders", "parameters": [parameter("q", "query")]}},
    "/orders/{id}": {
        "parameters": [parameter("id", "path", "integer")],
        "get": {"operationId": "get_order"},
        "patch": {
            "operationId": "edit_order",
            "parameters": [parameter("X-Reason", "header")],
            **json_body(fields(id="string", quantity="integer", price="number", gift="boolean")),
        },
    },
}


class Recorder:
    def __init__(self, *responses):
        self.requests = []
        self._responses = list(responses)

    def __call__(self, request):
        self.requests.append(request)
        return self._responses.pop(0) if self._responses else reply({"fine": True})

    @property
    def headers(self):
        return {name.lower(): value for name, value in self.requests[-1].headers}


def api_of(paths=ORDERS, document=None, **keys):
    served = Recorder(reply({"openapi": "3.1.0", "paths": paths, **(document or {})}))
    return load_api(backend_file(openapi="/openapi.json", **keys), Path(), lambda: nullcontext(served))


def call(session, tool, /, **arguments):
    return session.call(Request(tool=tool, arguments=arguments))


def sent(api, tool, /, **arguments):
    recorder = Recorder()
    assert call(api.log_in(recorder, None), tool, **arguments).ok
    return recorder.requests[-1]
