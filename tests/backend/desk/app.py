"""A small order desk that knows nothing of statewitness. It needs only the standard library, or psycopg.

Like many real ones, it lets any caller who is logged in act on any order.
"""

import json
import os
import re
import socket
import sqlite3
import sys
import threading
import time
import urllib.request
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DATABASE = os.environ.get("DESK_DATABASE") or os.environ["DATABASE_URL"]
RECEIPT_DELAY = float(os.environ.get("RECEIPT_DELAY", 0))


class Problem(Exception):
    pass


@contextmanager
def transaction():
    if DATABASE.startswith("sqlite"):
        connection, slot = sqlite3.connect(DATABASE.removeprefix("sqlite:///")), "?"
    else:
        import psycopg

        connection, slot = psycopg.connect(DATABASE), "%s"

    def sql(text, *values):
        cursor = connection.execute(text.replace("?", slot), values)
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []

    with closing(connection):
        yield sql
        connection.commit()


def order_of(sql, order_id):
    if not (found := sql("SELECT * FROM orders WHERE id = ?", int(order_id))):
        raise Problem(404, "No such order.")
    return found[0]


def health(sql, me, body):
    return 200, {"orders": len(sql("SELECT id FROM orders"))}


def log_in(sql, me, body):
    found = sql("SELECT id FROM customers WHERE email = ?", body.get("email"))
    if not found or body.get("password") != "desk-password-1":
        raise Problem(401, "Wrong e-mail or password.")
    token = os.urandom(16).hex()
    sql("INSERT INTO sessions (token, customer_id) VALUES (?, ?)", token, found[0]["id"])
    return 200, {"token": token}


def list_orders(sql, me, body):
    return 200, sql("SELECT * FROM orders WHERE customer_id = ? ORDER BY id", me)


def get_order(sql, me, body, order_id):
    refunds = sql("SELECT id, amount_cents FROM refunds WHERE order_id = ? ORDER BY id", int(order_id))
    return 200, order_of(sql, order_id) | {"refunds": refunds}


def delete_order(sql, me, body, order_id):
    sql("DELETE FROM orders WHERE id = ?", order_of(sql, order_id)["id"])
    return 204, None


def cancel_order(sql, me, body, order_id):
    order = order_of(sql, order_id)
    if order["status"] != "paid":
        raise Problem(400, f"The order is {order['status']}.")
    sql("UPDATE orders SET status = 'cancelled' WHERE id = ?", order["id"])
    if RECEIPT_DELAY and order["number"] != os.environ.get("NO_RECEIPT_FOR"):
        threading.Timer(RECEIPT_DELAY, write_receipt, [order["id"]]).start()
    return 200, order | {"status": "cancelled"}


def write_receipt(order_id):
    with transaction() as sql:
        sql("INSERT INTO receipts (order_id) VALUES (?)", order_id)


def create_refund(sql, me, body, order_id):
    order, cents = order_of(sql, order_id), body.get("amount_cents")
    if type(cents) is not int or not 0 < cents <= order["total_cents"]:
        raise Problem(400, "amount_cents must be a whole number, up to the order's total.")
    insert = "INSERT INTO refunds (order_id, amount_cents) VALUES (?, ?) RETURNING id, order_id, amount_cents"
    (refund,) = sql(insert, order["id"], cents)
    if provider := os.environ.get("PAYMENTS_URL"):
        payload = json.dumps({"order": order["number"], "amount": cents}).encode()
        request = urllib.request.Request(f"{provider}/refunds", payload, {"Content-Type": "application/json"})
        try:
            urllib.request.urlopen(request, timeout=5).close()
        except OSError as error:
            print("The provider failed:", error)
    return 201, refund


def reach(sql, me, body):
    """Whether a PostgreSQL server on that loopback port says if it speaks TLS."""
    try:
        with socket.create_connection(("127.0.0.1", body["port"]), 5) as connection:
            connection.sendall(bytes.fromhex("0000000804d2162f"))
            return 200, {"answers": bool(connection.recv(1))}
    except OSError:
        return 200, {"answers": False}


def crash(sql, me, body):
    print("Out of widgets.", flush=True)
    os._exit(3)


def hang(sql, me, body):
    time.sleep(600)


PUBLIC = {
    "GET /health": health,
    "POST /login": log_in,
    "GET /openapi.json": lambda *_: (200, json.loads(Path(__file__).with_name("openapi.json").read_text())),
}
ROUTES = PUBLIC | {
    "GET /orders": list_orders,
    r"GET /orders/(\d+)": get_order,
    r"DELETE /orders/(\d+)": delete_order,
    r"POST /orders/(\d+)/cancel": cancel_order,
    r"POST /orders/(\d+)/refunds": create_refund,
    "GET /environment": lambda *_: (200, dict(os.environ)),
    "POST /reach": reach,
    "POST /crash": crash,
    "POST /hang": hang,
}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, answer = self.route(json.loads(body or "{}"))
        except Problem as problem:
            status, answer = problem.args[0], [problem.args[1]]
        content = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Desk", "1")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = serve

    def route(self, body):
        for pattern, view in ROUTES.items():
            if found := re.fullmatch(pattern, f"{self.command} {self.path.partition('?')[0]}"):
                with transaction() as sql:
                    token = self.headers.get("Authorization", "").removeprefix("Bearer ")
                    me = None if pattern in PUBLIC else sql("SELECT * FROM sessions WHERE token = ?", token)
                    if me == []:
                        raise Problem(401, "Log in first.")
                    return view(sql, me and me[0]["customer_id"], body, *found.groups())
        raise Problem(404, "No such path.")

    def log_message(self, *_):
        print(self.requestline, file=sys.stderr, flush=True)
        if log := os.environ.get("REQUEST_LOG"):
            with Path(log).open("a") as file:
                print(self.command, self.path, file=file)


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
