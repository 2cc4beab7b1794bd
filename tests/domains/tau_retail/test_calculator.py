import random
import time
import warnings

import pytest


def by_python(expression):
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(round(float(eval(expression)), 2))
    except (SyntaxError, TypeError, ArithmeticError):
        return None


def test_it_answers_and_refuses_as_python_does(shop):
    choices = random.Random(0)
    numbers = ["0", "2", "3", "07", "00", "1.005", "2.675", ".5", "5.", "19.99", "(2)", "(1 - 3.5)", "(", "."]
    signs = ["+", " - ", "*", "/", "//", "*-", "--", " ", ")"]
    answered = 0
    for _ in range(3000):
        parts = [choices.choice(["", "", "-", " "]), choices.choice(numbers)]
        # One power at most, since Python itself would not finish a tower of them.
        for sign in choices.sample([*signs, choices.choice(["**", "**-"])], choices.randrange(4)):
            parts += [sign, choices.choice(numbers)]
        served = shop.call("calculate", expression="".join(parts))
        assert (served.result if served.ok else None) == by_python("".join(parts)), parts
        answered += served.ok

    assert 1000 < answered < 2500


@pytest.mark.parametrize(
    "expression", ["2**3**2", "-2**2", "10**20 + 1 - 10**20", "+".join(["0.1"] * 400), "-0.001"]
)
def test_precedence_exact_integers_and_long_sums_are_pythons(shop, expression):
    assert shop.do("calculate", expression=expression) == by_python(expression)


@pytest.mark.parametrize(
    "expression",
    ["9**9**9", "(" * 2**20, "(" * 900 + "1" + ")" * 900, "-" * 1900 + "1", "9" * 1900, "9**300*9**300"],
    ids=lambda expression: expression[:13],
)
def test_the_huge_and_the_deep_are_refused_at_once(shop, expression):
    start = time.process_time()

    assert shop.refusal("calculate", expression=expression) == "too_large"
    assert time.process_time() - start < 0.5


@pytest.mark.parametrize("expression", ["", "abs(1)", "1e3", "٣", "1\n", "(-8)**.5", "...", "()"])
def test_anything_but_arithmetic_is_refused(shop, expression):
    assert shop.refusal("calculate", expression=expression) == "invalid_expression"
