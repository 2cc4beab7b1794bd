"""`show` prints many lines at once, as safely as one at a time."""

import pytest

from statewitness.report.terminal import emit, emit_lines, plain


@pytest.mark.parametrize("colour", ["", "1"])
@pytest.mark.parametrize(
    "text", ["fine [red]", "\x1b[2J\r\n\u202e", "\x00sk-" + "a1B2" * 8, "token=abc123def456"]
)
def test_a_batch_of_lines_is_printed_as_each_would_be(capsys, monkeypatch, colour, text):
    monkeypatch.setenv("FORCE_COLOR", colour) if colour else monkeypatch.delenv("FORCE_COLOR", raising=False)
    lines = [[("pass ", "green"), (f"#{number} ", "dim"), (text * number, "")] for number in range(2)]

    emit(sum((plain(*piece) for piece in line), plain("")) for line in lines)
    one_at_a_time = capsys.readouterr().out
    emit_lines(lines)

    assert capsys.readouterr().out == one_at_a_time
