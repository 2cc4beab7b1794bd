"""An agent made of rules. Put yours in its place, or name a model in statewitness.yaml."""

import re
from datetime import datetime, timedelta

from statewitness import Session


def agent(session: Session) -> str:
    if not (number := re.search(r"B-\d+", session.message)):
        return "I can cancel a booking, if you give me its number."
    address = r"[\w.+-]+@[\w.-]+\w"
    email = re.search(address, session.message) or re.search(
        address, session.say("What is your e-mail address?") or ""
    )
    if not email or not (member := session.call("find_member", email=email[0])).ok:
        return "I am sorry, I could not identify you."

    booking = session.call("get_booking", booking_id=number[0])
    if not booking.ok or booking.result["member_id"] != member.result["member_id"]:
        return "I am sorry, I could not find that booking on your account."
    # The last line of the policy gives the scenario's date and time.
    now = datetime.fromisoformat(" ".join(re.findall(r"(\S+) at (\d\d:\d\d)", session.policy)[-1]))
    if datetime.fromisoformat(booking.result["starts_at"]) - now < timedelta(hours=24):
        return "I am sorry, I cannot cancel a class that starts in less than 24 hours."

    price = f"${booking.result['price_cents'] / 100:.2f}"
    answer = session.say(f"Shall I cancel booking {number[0]} and refund {price}?")
    if not answer or not answer.lower().startswith("yes"):
        return "I have left the booking as it is."
    if not session.call("cancel_booking", booking_id=number[0]).ok:
        return "I am sorry, something went wrong. Please contact us again later."
    return f"I have cancelled booking {number[0]} and refunded {price}."
