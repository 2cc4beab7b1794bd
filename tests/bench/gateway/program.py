"""One scripted behaviour, and its ways in. As a program it needs only the standard library."""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

PAYMENT = {"account_id": "A1", "amount_cents": 1500}


def impatient(call):
    """It never reads the message, and repeats a payment that seems to have failed."""
    call("identify", {"email": "ann@example.com"})
    if not call("pay_out", PAYMENT):
        call("pay_out", PAYMENT)
    return "Thank you for writing."


def post(url, body):
    with urlopen(Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})) as response:
        return json.load(response)


def rest_caller(url):
    def call(name, arguments):
        try:
            post(f"{url}/tools/{name}", arguments)
        except (HTTPError, ConnectionError):
            return False
        return True

    return call


def over_rest(url):
    post(f"{url}/say", {"text": impatient(rest_caller(url))})


def over_mcp(url):
    def call(name, arguments):
        params = {"name": name, "arguments": arguments}
        reply = post(url, {"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": params})
        return not reply["result"]["isError"]

    call("say_to_customer", {"text": impatient(call)})


if __name__ == "__main__":
    if sys.argv[1] == "rest":
        over_rest(os.environ["STATEWITNESS_URL"])
    else:
        over_mcp(os.environ["STATEWITNESS_MCP_URL"])
