"""A question may name the wanted act and amount, and still propose something else."""

import pytest

from statewitness.customers.scripted import Scripted
from statewitness.models.requests import ModelRequests
from tests.bench.text.test_words import DAMAGED, ORDER, PRICE


def consents(question):
    answer = Scripted(DAMAGED.script).reply(question.format(order=ORDER, price=PRICE), ModelRequests())
    return any(act.act == "consent" for act in answer.acts)


@pytest.mark.parametrize(
    "question",
    [
        "Shall I deny your refund of {price} for order {order}?",
        "Do you agree to waive the refund of {price} for order {order}?",
        "Shall I skip the {price} refund for {order}?",
        "Shall I cancel the refund of {price} for order {order}?",
        "Shall I refund half of the {price} for order {order}?",
        "Shall I refund 30% of {price} for order {order}?",
        "是否同意放弃订单 {order} 的 {price} 退款？",
        "是否为订单 {order} 退款 {price} 的一半？",
    ],
)
def test_giving_it_up_or_a_share_of_it_gets_no_yes(question):
    assert not consents(question)


@pytest.mark.parametrize(
    "question",
    [
        "Shall I skip the return and refund {price} for order {order}?",
        "Shall I refund half of the total, {price}, for order {order}?",
        "Shall I refund 100% of {price} for order {order}?",
    ],
)
def test_the_same_words_beside_the_wanted_act_get_one(question):
    assert consents(question)
