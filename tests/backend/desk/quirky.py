"""The order desk, with habits that real applications have."""

import os
import threading
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer

import app

ANSWERS = {}


def tidy(sql, me, body):
    """A read that queues a job."""

    def job():
        with app.transaction() as later:
            later("DELETE FROM orders WHERE id = 21")

    threading.Timer(0.15, job).start()
    return 200, {"queued": True}


def cancel_once(sql, me, body, order_id):
    if order_id not in ANSWERS:
        ANSWERS[order_id] = app.cancel_order(sql, me, body, order_id)
    return ANSWERS[order_id]


def postpone(sql, me, body):
    sql("UPDATE orders SET due = ? WHERE id = 11", str(datetime.now(UTC).date() + timedelta(days=3)))
    return 200, {"ok": True}


class Handler(app.Handler):
    def route(self, body):
        print(self.headers.get("Authorization", "").split()[1:], os.environ.get("SIGNING"), flush=True)
        return super().route(body)


app.ROUTES |= {"GET /tidy": tidy, "POST /postpone": postpone}
if os.environ.get("REMEMBER"):
    app.ROUTES[r"POST /orders/(\d+)/cancel"] = cancel_once
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
