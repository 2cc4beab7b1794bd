import json
from contextlib import nullcontext

import pytest
import yaml

from statewitness.scenario.adapters import adapter
from statewitness.scenario.calls import CallPattern
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.api.loading import list_operations, load_api
from statewitness_sandbox.contracts.http import RawResponse
from tests.backend.documents import (
    ORDERS,
    Recorder,
    api_of,
    backend_file,
    fields,
    json_body,
    parameter,
    reply,
    sent,
)


def properties(api, tool):
    return api.tools[tool].schema["parameters"]["properties"]


def test_path_query_header_and_body_are_one_flat_set():
    api = api_of(document={"servers": [{"url": "https://{x}/{v}", "variables": {"v": {"default": "v2"}}}]})
    request = sent(api, "edit_order", id=7, body_id="x", quantity=2, **{"X-Reason": "asked"})

    assert (request.method, request.target) == ("PATCH", "/v2/orders/7")
    assert json.loads(request.body) == {"id": "x", "quantity": 2}
    assert {("Host", "localhost"), ("X-Reason", "asked")} <= set(request.headers)
    assert [tool.permission for tool in api.tools.values()] == ["read", "read", "execute"]
    assert sent(api_of(prefix="/api/"), "list_orders").target == "/api/orders"


def test_references_cycles_and_unions_become_a_schema_that_stands_alone():
    def ref(name):
        return {"$ref": f"#/components/schemas/{name}"}

    schemas = {
        "Base": fields(["id", "name"], id={"type": "integer", "readOnly": True}, name="string"),
        "Node": {"allOf": [ref("Base"), fields(parent={"anyOf": [ref("Node"), {"type": "null"}]})]},
        "Card": fields(["kind", "number"], kind={"const": "card"}, number={"type": ["string", "null"]}),
        "Cash": fields(["kind"], kind={"const": "cash"}),
    }
    paths = {
        "/nodes": {"post": {"operationId": "add", **json_body(ref("Node"))}},
        "/pay": {"post": {"operationId": "pay", **json_body({"oneOf": [ref("Card"), ref("Cash")]})}},
    }
    api = api_of(paths, {"components": {"schemas": schemas}})

    assert properties(api, "add") == {"name": {"type": "string"}, "parent": {"type": "object"}}
    assert properties(api, "pay")["number"] == {"type": "string"}
    assert (api.tools["add"].required, api.tools["pay"].required) == (["name"], ["kind"])


def test_swagger_2_in_a_yaml_file_starts_nothing(tmp_path):
    tags = {"name": "tags", "in": "query", "type": "array", "items": {"type": "string"}}
    photo = [{"name": "photo", "in": "formData", "type": "file"}, {"name": "n", "in": "formData"}]
    ids = {"name": "b", "in": "body", "schema": {"type": "array", "items": {"type": "integer"}}}
    paths = {
        "/pets/:id": {
            "post": {"operationId": "name", "parameters": [tags, {"name": "name", "in": "formData"}]},
            "put": {"operationId": "upload", "parameters": photo},
            "patch": {"operationId": "link", "parameters": [ids], "responses": {200: {}}},
        }
    }
    (tmp_path / "api.yaml").write_text(yaml.dump({"swagger": "2.0", "basePath": "/v1", "paths": paths}))
    api = load_api(backend_file(openapi="api.yaml"), tmp_path, None)

    form = sent(api, "name", id="a b", tags=["x", "y"], name="R&x=1")
    assert (form.target, form.body) == ("/v1/pets/a%20b?tags=x%2Cy", b"name=R%26x%3D1")
    assert b'name="photo"; filename="photo"' in sent(api, "upload", id=1, photo="data", n=2).body
    assert sent(api, "link", id=1, body=[1, 2]).body == b"[1, 2]"


def test_every_operation_and_argument_gets_a_name_that_providers_take(tmp_path):
    odd = [parameter(name, "query") for name in ("page[size]", "_id", "json", "model_config")]
    paths = {
        "/a/": {"get": {"operationId": "Orders#index", "parameters": odd, "summary": "List them"}},
        "/a{format}": {"get": {"operationId": "twin"}},
        "/b": {"get": {"operationId": "same"}, "post": {"operationId": "same"}, "put": {}},
        "/c": {"get": {"operationId": "x" * 90}},
    }
    api = api_of(paths)

    assert list(api.tools) == ["Orders_index", "same", "same_2", "put_b", "x" * 64]
    request = sent(api, "Orders_index", page_size=1, id=2, json=3, query_model_config=4)
    assert request.target == "/a/?page%5Bsize%5D=1&_id=2&json=3&model_config=4"
    served = Recorder(reply({"paths": paths}))
    first = list_operations(backend_file(openapi="/doc"), tmp_path, lambda: nullcontext(served))[0]
    assert (first.name, first.method, first.path, first.summary) == (
        "Orders_index",
        "GET",
        "/a/",
        "List them",
    )


def test_a_broken_operation_matters_only_if_it_is_chosen():
    paths = ORDERS | {
        "/x": {"post": {"operationId": "lost", **json_body({"$ref": "#/nowhere"})}},
        "/y": {"get": {"operationId": "odd", "parameters": [3]}},
    }
    assert list(api_of(paths, tools={"get_order": {}}).tools) == ["get_order"]
    with pytest.raises(BadInput, match=r"tools\.lost.*#/nowhere leads nowhere.*only_arguments"):
        api_of(paths)
    mended = api_of(paths, tools={"lost": {"only_arguments": True, "arguments": {"n": {"type": "integer"}}}})
    assert sent(mended, "lost", n=1).body == b'{"n": 1}'


def test_corrections_are_applied():
    keys = {
        "operation": "edit_order",
        "request": "POST /orders/{id}/edit",
        "description": "Edit it.",
        "form": True,
        "only_arguments": True,
        "arguments": {"id": {"row": "orders.id"}, "quantity": {"required": True}, "dry": {"in": "query"}},
        "idempotency_key": "Idempotency-Key",
        "permission": "suggest",
        "confirm": True,
        "returns": "orders",
        "shown_by": "get_order",
    }
    api = api_of(tools={"edit": keys, "get_order": {}})
    tool, request = api.tools["edit"], sent(api, "edit", id=1, quantity=2, dry=True, idempotency_key="k")

    assert (request.method, request.target, request.body) == (
        "POST",
        "/orders/1/edit?dry=true",
        b"quantity=2",
    )
    assert ("Idempotency-Key", "k") in request.headers
    assert "price" not in properties(api, "edit")
    assert (tool.required, tool.rows, tool.returns) == (["id", "quantity"], {"id": "orders.id"}, "orders")
    assert (tool.description, tool.permission) == ("Edit it.", "suggest")
    assert tool.confirm and tool.idempotency_key
    assert api.remedies[0].tool == "edit"
    assert api.remedies[0].watches({"id": 1, "quantity": 2}) == [("get_order", {"id": 1})]


@pytest.mark.parametrize(
    ("tools", "message"),
    [
        ({"get_ordr": {}}, "Did you mean 'get_order'"),
        ({"edit_order": {"arguments": {"quantty": {"required": True}}}}, "Did you mean 'quantity'"),
        ({"edit_order": {"arguments": {"price": {"in": "path"}}}}, "has {price}"),
        ({"edit_order": {"shown_by": "get_ordr"}, "get_order": {}}, "Did you mean 'get_order'"),
        ({"new": {"request": "POST /new", "shown_by": "get_order"}, "get_order": {}}, "needs id"),
        ({"edit_order": {"idempotency_key": "quantty"}}, "Did you mean 'quantity'"),
        ({"new": {"request": "/new"}}, "a method and a path"),
        ({"my tool": {"operation": "get_order"}}, "Try my_tool"),
    ],
)
def test_a_wrong_correction_is_explained(tools, message):
    with pytest.raises(BadInput, match=message):
        api_of(tools=tools)


def test_more_than_thirty_operations_must_be_chosen_among():
    paths = {f"/p{n}": {"get": {}} for n in range(31)}
    with pytest.raises(BadInput, match=r"31 operations.*Choose"):
        api_of(paths)
    assert len(api_of(dict(list(paths.items())[:30])).tools) == 30


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (RawResponse(200, (), b"<html>Swagger UI</html>"), "is a web page"),
        (RawResponse(200, (), b'{"paths": ['), "neither JSON nor YAML"),
        (reply({"detail": "x"}), "has no `paths`"),
        (reply({}, 403), "answered 403.*Check `login`"),
    ],
)
def test_a_broken_document_is_explained(tmp_path, response, message):
    with pytest.raises(BadInput, match=message):
        load_api(backend_file(openapi="/doc"), tmp_path, lambda: nullcontext(Recorder(response)))


def test_a_document_behind_the_login(tmp_path):
    served = Recorder(reply({}, 401), reply({"paths": ORDERS}))
    file = backend_file(openapi="/doc", login={"basic": "ann:pw"})

    assert "get_order" in load_api(file, tmp_path, lambda: nullcontext(served)).tools
    assert served.headers["authorization"] == "Basic YW5uOnB3"


def test_a_scenarios_text_takes_the_documents_types():
    lines = {"type": "array", "items": fields(n="integer", sku="string")}
    body = fields(quantity="integer", price="number", gift="boolean", code="string", lines=lines)
    tool = api_of({"/x": {"post": {"operationId": "x", **json_body(body)}}}).tools["x"]
    written = {"quantity": "2", "price": "1.5", "gift": "true", "code": 7, "lines": [{"n": "1", "sku": "02"}]}

    read = {
        n: adapter(tool.arguments.model_fields[n].annotation).validate_python(v) for n, v in written.items()
    }

    assert read == {"quantity": 2, "price": 1.5, "gift": True, "code": "7", "lines": [{"n": 1, "sku": "02"}]}
    assert CallPattern(tool, read).fits("x", written | {"stray": 1})
    assert not CallPattern(tool, read).fits("x", written | {"quantity": "many"})


def test_the_reads_that_prove_a_clone_are_the_chosen_gets():
    reads = api_of(login={"request": "POST /in", "headers": {"Authorization": "Token ${answer.key}"}}).reads()

    assert {(each.method, each.target) for each in reads} == {("GET", "/orders"), ("GET", "/orders/1")}
    assert ("Authorization", "Token " + "0" * 32) in reads[0].headers
