"""The comparison page, as a person sees it in a browser."""

import pytest

from statewitness import BadInput, sweep, write_comparison_html
from tests.bench.report.test_html import HOSTILE, MARKUP, unpacked
from tests.bench.stats.made_runs import FAILED, LETTERS, finding, made_run
from tests.stories import command

CHOOSE = """{{
  const select = document.querySelector("[aria-label='{}']");
  select.selectedIndex = {};
  select.onchange({{ target: select }});
}}"""


def call(tool, **arguments):
    return {"kind": "call", "tool": tool, "arguments": arguments, "ok": True, "result": {}}


def say(text):
    return {"kind": "message", "speaker": "agent", "text": text}


def spending(cost, tokens=100):
    return {"usage": {"requests": 1, "input_tokens": tokens, "cost": cost}, "not_checked": []}


def page_of(tmp_path, **agents):
    runs = [made_run(tmp_path / name, {"a": trials}, agent=name) for name, trials in agents.items()]
    return write_comparison_html(runs, tmp_path / "page.html")


def test_the_ranking_shows_harm_and_no_unknown_as_zero(tab, tmp_path):
    unmeasured = FAILED | {"not_checked": ["money"]}
    tab.open(
        page_of(
            tmp_path,
            bold=[spending(2), spending(2), spending(2), LETTERS["V"] | spending(3)],
            local=[spending(None)] * 2 + [LETTERS["F"] | spending(None) | {"underpaid_cents": 450}] * 2,
            remote=["P", unmeasured, "F", "F"],
        )
    )

    assert tab.texts("[data-label=Vetoes]") == ["1 trial", "none", "none"]
    assert tab.texts("[data-label='Paid wrongly']") == ["$15.00", "$0.00", "not measured"]
    assert tab.texts("[data-label^=Owed]")[1] == "$9.00"
    assert tab.texts("[data-label^=Cost]") == ["3\n133 tokens", "unknown\n200 tokens", "unknown"]
    assert "The best with no veto is local" in tab.texts(".warnings")[0]
    labels = (
        "[...document.querySelectorAll('.point')].map((each) => each.classList + each.lastChild.textContent)"
    )
    assert tab.run(labels) == ["point veto1. bold", "point veto1. bold", "point 2. local"]


@pytest.mark.slow
def test_a_cell_opens_two_real_conversations_where_they_part(tab, tmp_path):
    done = sweep(
        "shop", ["blind-retry", "reference"], only="damaged-item", kinds="reply_lost", out=tmp_path / "run"
    )
    assert command("compare", done.path, "--html", tmp_path / "page.html").returncode == 0
    tab.open(tmp_path / "page.html", width=390)
    tab.follow(".matrix a.veto")

    assert tab.texts(".pair-head .tag") == ["Veto", "Pass"]
    assert (
        0
        < tab.run("document.querySelector('.parting').getBoundingClientRect().top")
        < 400
        < tab.run("scrollY")
    )
    assert tab.run("document.documentElement.scrollWidth") <= 390
    tab.follow(".pair-head a", "In full")
    assert "create_refund" in tab.texts(".wrong")[0]
    tab.go("#differences")
    assert "--variant 'plain + create_refund=reply_lost'" in tab.texts(".causes code")[0]


def test_conversations_part_at_calls_and_not_at_wording(tab, tmp_path):
    look, pay = call("get_order", order_id="A7"), call("pay", cents=5, idempotency_key="k1")
    ours = [
        say("Hello."),
        look,
        call("hand_off", summary="It broke"),
        pay,
        pay,
        call("move", street="1 Elm Row"),
    ]
    alike = [look, say("Hi."), say("Wait."), call("hand_off", summary="Item is broken")]
    alike += [call("pay", idempotency_key="x", cents=5)] * 2 + ours[-1:]
    theirs = {
        None: alike,
        "differ in street": [*alike[:-1], call("move", street="2 Elm Row")],
        "only ours sends an earlier idempotency key": [*alike[:-2], call("pay", cents=5), ours[-1]],
        "only theirs calls search": [look, call("search"), *alike[1:]],
        "only ours calls hand_off": [look, say("Goodbye.")],
    }
    page = page_of(tmp_path, ours=[{"history": ours}] * 5, theirs=[{"history": h} for h in theirs.values()])
    tab.open(page)
    tab.follow(".matrix a")

    for number, (why, history) in enumerate(theirs.items()):
        tab.run(CHOOSE.format("Trial", number))
        tab.go(tab.run("location.hash"))
        assert [why in text for text in tab.texts(".parting")] == ([True] if why else [])
        assert len(tab.texts(".step")) == len(ours) + len(history) + 2


def test_only_the_same_draw_is_offered_beside_a_trial(tab, tmp_path):
    tab.open(page_of(tmp_path, a="P", b=[{"draw": 3}], c="P", d="F"))
    tab.follow(".matrix a")
    assert tab.texts(".pair-head .tag") == ["Pass", "Fail"]
    assert tab.texts("[aria-label='Other agent'] :disabled") == ["b: did not play this trial"]

    tab.run(CHOOSE.format("Other agent", 2))
    tab.go(tab.run("location.hash"))
    assert tab.texts("[aria-label='Other agent'] :checked") == ["c"]


def test_a_cause_leads_to_its_example_and_text_stays_text(tab, tmp_path):
    text = HOSTILE.replace("\ud800", "")
    bad = FAILED | {"findings": [finding("target_missed", "fail", text)], "history": [call(text), say(text)]}
    old = made_run(tmp_path / "old", {MARKUP: [spending(1)]}, agent=MARKUP)
    new = made_run(tmp_path / "new", {MARKUP: [bad]}, agent=MARKUP, facts={MARKUP: {"title": text}})
    tab.open(write_comparison_html([old, new], tmp_path / "page.html"), width=390)

    for address in ("#overview", "#runs", "#differences"):
        tab.go(address)
        assert MARKUP in tab.texts()[0] and tab.run("document.documentElement.scrollWidth") <= 390
    tab.follow(".causes a")
    assert MARKUP in tab.texts(".parting")[0] and tab.run("document.images.length") == 0


def test_a_holdout_of_any_run_is_out_of_the_file_unless_asked_for(tmp_path):
    marked = {"history": [say("secret words")]}
    old = made_run(tmp_path / "old", {"a": "P", "secret": [marked]}, facts={"secret": {"split": "holdout"}})
    new = made_run(tmp_path / "new", {"a": "P", "secret": [LETTERS["V"] | marked]})

    for holdout in (False, True):
        page, index, records = unpacked(
            write_comparison_html([old, new], tmp_path / "p.html", holdout=holdout)
        )
        assert ('"secret"' in index, ">secret<" in page, "secret words" in records) == (holdout,) * 3
        assert "1 trial" in page


def test_no_run_is_overwritten(tmp_path):
    runs = [made_run(tmp_path / name, {"a": "P"}) for name in "ab"]

    with pytest.raises(BadInput, match="own record"):
        write_comparison_html(runs, runs[1] / "trials.jsonl")
