"""The tools against τ-bench's signatures, and against the hashes of its gold end states."""

import hashlib
import json

import pytest

from statewitness_domains.tau_airline import tau_airline
from tests.domains.tau_airline.airline_world import airline_state, open_desk

pytestmark = pytest.mark.tau


def test_the_signatures_are_the_recorded_ones(tau):
    def bare(schema):
        kept = {key: value for key, value in schema.items() if key in ("type", "enum", "required")}
        if "properties" in schema:
            kept = (
                {"required": []}
                | kept
                | {"properties": {k: bare(v) for k, v in schema["properties"].items()}}
            )
        return kept | ({"items": bare(schema["items"])} if "items" in schema else {})

    recorded = json.loads((tau / "expected/tool_signatures.json").read_text())["airline"]

    assert {name: bare(tool.schema["parameters"]) for name, tool in tau_airline.tools.items()} == recorded


def frozen(value):
    if isinstance(value, dict):
        # The hashes date from when the database said `province`.
        return tuple(sorted(("province" if k == "state" else k, frozen(v)) for k, v in value.items()))
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def state_hash(parts):
    """SHA-256 of the database as nested tuples. `parts` holds the text of each entry, to save time."""
    texts = (
        f"({name!r}, ({', '.join(part[key] for key in sorted(part))}))"
        for name, part in sorted(parts.items())
    )
    return hashlib.sha256(f"({', '.join(texts)})".encode()).hexdigest()


def test_the_gold_calls_end_in_the_state_whose_hash_was_recorded(tau, tmp_path):
    """This covers what no recorded answer shows: gift card balances, and spent certificates."""
    checkout = tau / "tau-bench"
    data = {f.stem: json.loads(f.read_text()) for f in checkout.glob("tau_bench/envs/airline/data/*.json")}
    (tmp_path / "db.json").write_text(json.dumps(data))
    background = airline_state(tmp_path / "db.json")
    start = {name: {key: str((key, frozen(v))) for key, v in part.items()} for name, part in data.items()}
    hashed = {
        digest: result["info"]["task"]
        for result in json.loads((checkout / "historical_trajectories/gpt-4o-airline.json").read_text())
        if (reward := result["info"]["reward_info"]) and (digest := reward["info"].get("gt_data_hash"))
    }

    for digest, task in hashed.items():
        with open_desk(background) as desk:
            for action in task["actions"]:
                desk.call(action["name"], **action["kwargs"])
            user = desk.do("get_user_details", user_id=task["user_id"])
            end = {name: dict(part) for name, part in start.items()}
            end["users"][task["user_id"]] = str((task["user_id"], frozen(user)))
            for key in user["reservations"]:
                reservation = desk.do("get_reservation_details", reservation_id=key)
                end["reservations"][key] = str((key, frozen(reservation)))

        assert state_hash(end) == digest, task["actions"]
    assert len(hashed) > 20
