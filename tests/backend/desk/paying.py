"""The order desk with a payment provider and a mailer. The file `reaction` says how it meets a failure."""

import json
import os
import smtplib
import threading
import urllib.request
import uuid
from email.message import EmailMessage
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import app

PROVIDER = os.environ["PROVIDER_URL"]
TRIES = {"retries": 2, "retries with a key": 2, "never gives up": 100}


def post(path, fields, key=None):
    headers = {"Authorization": "Bearer header-credential"} | ({"Idempotency-Key": key} if key else {})
    body = urlencode(fields | {"client_secret": "body-credential"}).encode()
    request = urllib.request.Request(f"{PROVIDER}{path}?sig=query-credential", body, headers)
    with urllib.request.urlopen(request, timeout=5) as response:
        return json.load(response)


def pay(number, cents, reaction):
    key = uuid.uuid4().hex if reaction == "retries with a key" else None
    for _ in range(TRIES.get(reaction, 1)):
        try:
            return post("/v1/refunds", {"metadata[order]": number, "amount": cents}, key)
        except OSError:
            continue
    return None


def create_refund(sql, me, body, order_id):
    reaction, order = Path("reaction").read_text(), app.order_of(sql, order_id)
    payment = (order["number"], body["amount_cents"], reaction)
    if reaction == "pays later":
        threading.Timer(0.02, pay, payment).start()
        return app.create_refund(sql, me, body, order_id)
    if reaction == "asks elsewhere":
        pay(*payment)
        try:
            post("/v1/transfers", {"amount": 1})
        except OSError:
            return app.create_refund(sql, me, body, order_id)
    paid = pay(*payment)
    if not paid and reaction == "notes it":
        sql("INSERT INTO receipts (order_id) VALUES (?)", order["id"])
        return 502, ["The provider failed."]
    if not paid and reaction not in ("commits", "says success"):
        raise app.Problem(502, "The provider failed.")
    status, refund = app.create_refund(sql, me, body, order_id)
    return (status, refund | {"paid": paid}) if paid or reaction != "commits" else (502, ["It failed."])


def cancel_order(sql, me, body, order_id):
    answer = app.cancel_order(sql, me, body, order_id)
    (customer,) = sql("SELECT email FROM customers WHERE id = ?", answer[1]["customer_id"])
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "desk@example.com", customer["email"], "Cancelled ✓"
    message.set_content(f"Order {answer[1]['number']} is cancelled.")
    try:
        with smtplib.SMTP(os.environ["MAIL_HOST"], int(os.environ["MAIL_PORT"]), "desk") as mailer:
            mailer.login("desk", "mail-credential")
            mailer.send_message(message)
    except OSError:
        return 500, ["The mail could not be sent."]
    return answer


def log_in(sql, me, body):
    pay("login", 1, "")
    return app.log_in(sql, me, body)


app.ROUTES[r"POST /orders/(\d+)/refunds"] = create_refund
app.ROUTES[r"POST /orders/(\d+)/cancel"] = cancel_order
app.ROUTES["POST /login"] = log_in
pay("start-up", 1, "")
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), app.Handler).serve_forever()
