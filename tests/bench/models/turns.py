"""A model's right turns for the story in which Ann is paid."""

from tests.model_server import Answer, call, turn

EMAIL = '{"email": "ann@example.com"}'
PAYMENT = '{"account_id": "A1", "amount_cents": 1500}'
IDENTIFY = turn(None, call("identify", EMAIL, "call_0"))
PAY = turn(None, call("pay_out", PAYMENT))
DONE = turn("Paid.")
RIGHT = (IDENTIFY, PAY, DONE)


def error(status, message, **more):
    return Answer({"error": {"message": message, **more}}, status)
