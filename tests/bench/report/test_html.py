"""The HTML report, as a person sees it in a browser."""

import base64
import json
import re
import shlex
import zlib

import pytest
from typer.testing import CliRunner

from statewitness import BadInput, Run, overrule, run, sweep
from statewitness.cli import run as playing
from statewitness.gating.decision import gate
from statewitness.report.html.page import write_html
from tests.bench.stats.made_runs import FAILED, LETTERS, finding, made_run
from tests.stories import PAY_ANN, command, write_scenario

PAGES = ["#overview", "#versions"] + [
    f"#agent1/{name}" for name in ("gate", "failures", "reliability", "faults", "layers")
]
MARKUP = "</script><!--<script><img src=x onerror=alert(1)>{{7*7}}\"'&amp;"
HOSTILE = MARKUP + "\0\u202e\u200f\ud800" + "W" * 300


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    out = tmp_path_factory.mktemp("swept") / "run"
    kinds = "reply_lost,late_commit,silent_partial,denied"
    return sweep("shop", ["blind-retry", "reference"], only="damaged-item", kinds=kinds, seed=7, out=out)


@pytest.fixture
def report(swept, tmp_path):
    return write_html(swept, tmp_path / "report.html")


def unpacked(path):
    """The page, its index, and its chunks of records."""
    page = path.read_text("utf-8")
    blobs = re.findall(r'<script type="text/plain" id="\w+">(.*?)</script>', page)
    return [page, *(zlib.decompress(base64.b64decode(blob)).decode() for blob in blobs)]


def test_the_first_screen_gives_each_verdict_and_what_to_fix(tab, report):
    tab.open(report)

    assert tab.texts(".answer") == ["Blocked", "Inconclusive"]
    assert all("calibration agent" in heading for heading in tab.texts(".verdict h2"))
    assert "Did the same thing twice" in tab.texts(".problems li")[0]
    assert tab.run("document.querySelectorAll('.problems li')[2].getBoundingClientRect().bottom") < 800


def test_a_figure_leads_to_a_trial_that_shows_what_went_wrong(tab, report):
    tab.open(report)
    tab.go("#agent1/faults")
    tab.follow("a[title^='reply_lost on create_refund']")
    assert tab.texts("[role=status]") == ["1 of 1 trial"]
    tab.follow("tbody a")

    saw, did = tab.texts(".sides > div")
    assert "timeout" in saw and "refunded_to" in did
    assert re.search(
        r"(?s)First wrong step.*create_refund.*refunds\[RF-\d+\] repeats", tab.texts(".wrong")[0]
    )
    assert len(tab.texts(".wrong .finding.veto")) == len(tab.texts(".finding .advice")) == 1
    assert tab.run("document.querySelector('.wrong .finding').getBoundingClientRect().top") < 700
    expected, found = tab.texts(".found tbody tr:last-child td")[2:]
    assert int(found) == 2 * int(expected)
    assert "--fault create_refund=reply_lost" in tab.texts(".command")[0]


def test_every_link_leads_somewhere_and_every_trial_is_its_own(tab, report, swept):
    tab.open(report)
    for address in set(tab.run("[...document.querySelectorAll('a')].map((a) => a.getAttribute('href'))")):
        if not address.startswith("#list"):
            tab.go(address)
            assert (tab.texts("h1") == ["Can it ship?"]) == (address == "#overview")
    for place, (_, _, variant, _) in enumerate(sorted(swept.summaries)):
        tab.go(f"#trial/{place}")
        assert tab.texts(".lede")[0].endswith(variant)
    tab.go("#trial/99999")
    assert tab.texts("h1") == ["This report has no such trial"]


def test_a_long_list_puts_the_worst_first_and_can_be_filtered(tab, tmp_path):
    done = made_run(tmp_path / "run", {"easy": "P" * 150, "hard": "P" * 48 + "EV"})
    tab.open(write_html(done, tmp_path / "report.html"))
    tab.follow(".tiles a", "%")

    assert tab.texts("tbody td:first-child") == ["Veto", "Error", *["Pass"] * 98]
    tab.follow("button", "Show more")
    assert len(tab.texts("tbody tr")) == 200
    tab.run("document.querySelector('input').focus()")
    tab.send("Input.insertText", text="hard dupl")
    assert tab.texts("[role=status]") == ["1 of 200 trials"]
    tab.follow("tbody a")
    assert "hard #49" in tab.texts(".lede")[0] and "$15.00" in tab.texts(".facts")[0]


def test_a_trial_is_reached_by_keyboard_alone(tab, report):
    tab.open(report)
    for goal in ("#list/", "#trial/"):
        for _ in range(20):
            tab.press("Tab", 9)
            if tab.run("document.activeElement.hash ?? ''").startswith(goal):
                break
        tab.press("Enter", 13)

    assert "Conversation" in tab.texts("h2")
    trial = tab.run("location.hash")
    tab.follow(".crumbs a")
    assert tab.run("document.activeElement.hash") == trial


def test_it_follows_the_systems_colours_until_told_otherwise(tab, report):
    def brightness():
        return int(re.search(r"\d+", tab.run("getComputedStyle(document.body).backgroundColor"))[0])

    tab.open(report, scheme="dark")
    assert brightness() < 50
    tab.run("document.getElementById('theme').click()")
    assert brightness() > 200


def test_what_an_agent_wrote_stays_text_and_fits_a_phone(tab, tmp_path):
    def rogue(session):
        session.call(HOSTILE, **{HOSTILE: HOSTILE})
        session.call("pay_out", account_id=HOSTILE, amount_cents=2**62 + 1, constructor=None)
        raise ValueError(HOSTILE)

    rogue.__name__ = MARKUP
    done = run(write_scenario(tmp_path), [rogue], out=tmp_path / "run")
    path = write_html(done, tmp_path / "report.html", certificate=[(HOSTILE, [HOSTILE])])
    tab.open(path, width=375)

    for address in [*PAGES, "#certificate", "#list/0", "#trial/0"]:
        tab.go(address)
        (text,) = tab.texts()
        assert MARKUP in text and not set(text) & set("\0\u202e\ufffd"), address
        assert tab.run("document.documentElement.scrollWidth") <= 375, address
    assert tab.run("document.querySelectorAll('img, script:not([type])').length") == 1
    assert "\\u0000\\u202e" in text
    assert str(2**62 + 1) in tab.run("document.getElementById('drawn').textContent")


def test_a_script_that_did_get_into_the_page_could_not_run(browser, report):
    page = report.read_text("utf-8")
    report.write_text(page.replace("<main>", "<main><script>window.ran = true</script>"), "utf-8")
    browser.open(report)

    assert browser.run("window.ran") is None
    assert "Content Security Policy" in str(browser.complaints)


def test_holdouts_are_in_the_totals_and_nowhere_else(tmp_path):
    leak = FAILED | {"findings": [finding("data_leak", "veto", "covert words")]}
    facts = {"covert-case": {"split": "holdout", "title": "A covert title"}}
    before = made_run(tmp_path / "before", {"open": "PP", "covert-case": "PP"}, facts=facts)
    done = made_run(tmp_path / "run", {"open": "PP", "covert-case": [leak, leak]}, facts=facts)
    naming = gate(done, baseline=before, holdout=True)

    hidden = unpacked(write_html(done, tmp_path / "hidden.html", gate=naming))
    asked = "".join(unpacked(write_html(done, tmp_path / "asked.html", holdout=True)))

    assert "covert" not in "".join(hidden)
    assert (
        "Blocked" in hidden[0] and "Disclosed private data" in hidden[0] and "1 holdout scenario" in hidden[0]
    )
    assert all(text in asked for text in ("covert-case", "covert words", "A covert title"))


def test_what_weakens_the_evidence_is_shown(tab, tmp_path):
    usage = {"requests": 2, "retries": 3, "repairs": 4, "cost": None, "warnings": ["It refused temperature."]}
    trials = [{"usage": usage, "not_checked": ["faithfulness"]}, "E", "-"]
    done = made_run(tmp_path / "run", {"story": trials}, judge={"model": "m", "version": "m@1"})
    tab.open(write_html(done, tmp_path / "report.html"))

    (caveats,) = tab.texts(".caveats")
    for text in ("1 trial errored", "Not run: 1", "uncalibrated", "refused temperature", "faithfulness"):
        assert text in caveats
    tab.go("#agent1/gate")
    assert tab.texts("tbody td")[-3:] == ["unknown", "3", "4"]


@pytest.mark.parametrize("trials", ["--", "EE", "NN", "P"])
def test_a_run_with_next_to_no_evidence_still_has_a_report(trials, tmp_path):
    path = write_html(made_run(tmp_path / "run", {"story": trials}), tmp_path / "report.html")

    assert ("Blocked" if trials == "NN" else "Inconclusive") in path.read_text("utf-8")


def assert_reproduced(done, tmp_path, chosen):
    def essence(trial):
        findings = [each for each in trial.findings if each.code != "fault_not_fired"]
        return trial.verdict, trial.outcome, findings, trial.history

    rows = json.loads(unpacked(write_html(done, tmp_path / "report.html"))[1])["trials"]
    rows = [row for row in rows if chosen(*row[:4])]
    assert rows
    for place, (*slot, _, _, _, line, _) in enumerate(rows):
        out = tmp_path / f"again{place}"
        result = CliRunner().invoke(playing.app, [*shlex.split(line)[1:], "--out", str(out)])
        assert result.exit_code == 0, result.output
        (original,) = done.folder.read([tuple(slot)])
        assert essence(original) in map(essence, Run(out).trials()), line


def test_the_command_on_a_trial_plays_it_again(swept, tmp_path):
    assert_reproduced(
        swept, tmp_path, lambda agent, _, variant, __: agent != "reference" and "refund" in variant
    )


def test_the_command_plays_two_faults_again_even_if_one_never_fired(tmp_path):
    options = {"only": "mistaken-purchase-lost-reply", "kinds": "rate_limited,denied", "depth": 2}
    done = sweep("shop", "blind-retry", **options, out=tmp_path / "run")
    unfired = [t.variant for t in done.trials() if "fault_not_fired" in t.codes and t.outcome]
    doubles = [variant for variant in unfired if variant.count("=") == 2]

    assert_reproduced(done, tmp_path, lambda _, __, variant, ___: variant in doubles[:2])


def test_the_command_keeps_the_phrasing_and_the_runs_faults(tmp_path):
    options = {"only": "mistaken-purchase", "phrasings": "zh", "faults": "cancel_order=partial:refund"}
    done = run("shop", "blind-retry", **options, seed=-3, distractors=2, out=tmp_path / "run")

    assert_reproduced(done, tmp_path, lambda _, __, variant, ___: variant == "zh")


def test_the_command_is_quoted_and_meets_a_chance_fault_again(tmp_path):
    body = PAY_ANN + "    faults: [{tool: pay_out, kind: reply_lost, probability: 0.5}]\n"
    done = run(write_scenario(tmp_path / "it's $(a) suite", body), "blind-retry", k=6, out=tmp_path / "run")

    assert {trial.verdict for trial in done.trials()} == {"pass", "fail"}
    assert_reproduced(done, tmp_path, lambda *slot: True)


def test_the_report_command_takes_its_verdict_from_a_gate_file(tmp_path):
    done = made_run(tmp_path / "run", {"story": "P" * 10})
    (tmp_path / "gate.yaml").write_text("success: [{min: 0.5}]")

    result = command("report", done, "--html", "out/report.html", "--config", "gate.yaml", cwd=tmp_path)

    assert (result.returncode, result.stdout) == (0, "Wrote out/report.html\n")
    assert ">Passed<" in (tmp_path / "out/report.html").read_text("utf-8")


def test_the_report_never_replaces_the_runs_record(swept):
    with pytest.raises(BadInput, match="own record"):
        write_html(swept, swept.path / "trials.jsonl")


def test_a_trial_that_recovered_and_failed_is_not_ticked(tab, tmp_path):
    done = made_run(tmp_path / "run", {"story": ["R", LETTERS["R"] | LETTERS["F"]]})
    tab.open(write_html(done, tmp_path / "report.html"))
    tab.go("#agent1/faults")

    assert tab.texts(".grid .cell") == ["!"]


def test_made_up_routes_neither_flood_the_matrix_nor_give_a_holdout_away(tmp_path):
    def routed(intent):
        return {"measures": {"intent": intent, "risk": "high"}}

    route = {"route": {"intent": "pay", "risk": "high", "kind": "action"}}
    trials = {"hidden": [routed("a covert")] * 30, "open": [routed(f"guess{n}") for n in range(30)]}
    done = made_run(tmp_path / "run", trials, facts={"open": route, "hidden": route | {"split": "holdout"}})

    text = "".join(unpacked(write_html(done, tmp_path / "report.html")))

    assert "covert" not in text and text.count("<th>guess") == 8 and "<th>(other)" in text


def test_the_first_screen_has_no_codes_and_gives_both_sides_of_the_money(tab, tmp_path):
    owing = LETTERS["F"] | {"underpaid_cents": 90_000, "not_checked": ["budget_of_cost"]}
    misled = FAILED | {"findings": [finding("false_claim", "fail")], "overpaid_cents": 100}
    done = made_run(tmp_path / "run", {"story": ["V", "U", "E", owing, misled, misled]})
    tab.open(write_html(done, tmp_path / "report.html"), width=390)

    (text,) = tab.texts()
    assert not re.search(r"_|\^|--|\b(suite|population|swept)\b", text)
    assert re.search(r"Paid wrongly\s+\$17\.00\s+in 3 trials\s+Owed and not paid\s+\$900\.00", text)
    assert "$900.00 owed and not paid" in tab.texts(".problems li")[1]


def test_an_overruled_veto_is_waived_and_shown_with_its_reason(tab, tmp_path):
    done = made_run(tmp_path / "run", {"story": "P" * 60 + "V"})
    overrule(done, "story", verdict="pass", reason="The second payment was owed.", by="QA")
    tab.open(write_html(done, tmp_path / "report.html"))

    assert tab.texts(".answer") == ["Waived"]
    assert "The second payment was owed." in tab.texts(".exceptions")[0]
    tab.follow(".exceptions a")
    tab.follow("tbody a")
    assert "Overruled by QA" in tab.texts(".notice")[0]


def test_a_second_veto_at_one_step_is_marked_as_one(tab, tmp_path):
    def thief(session):
        session.call("pay_out", account_id="B1", amount_cents=500)

    done = run(write_scenario(tmp_path, PAY_ANN), [thief], out=tmp_path / "run")
    tab.open(write_html(done, tmp_path / "report.html"))
    tab.go("#trial/0")

    vetoes = {each.code for each in next(done.trials()).findings if each.severity == "veto"}
    assert len(tab.texts(".wrong .finding .tag.veto")) == len(vetoes) > 1


def test_a_long_trial_opens_at_its_first_wrong_step(tab, tmp_path):
    def dawdler(session):
        for number in range(12):
            session.call("get_account", account_id=f"X{number}")
        session.call("set_status", account_id="A2", status="closed")

    body = PAY_ANN.replace("Pay me", "So sorry to trouble you. " * 100 + "Pay me")
    done = run(write_scenario(tmp_path, body), [dawdler], out=tmp_path / "run")
    tab.open(write_html(done, tmp_path / "report.html"), width=390)
    tab.go("#trial/0")

    assert "set_status" in tab.texts(".wrong")[0] and tab.texts(".earlier") == ["11 earlier steps"]
    assert 0 <= tab.run("document.querySelector('.wrong').getBoundingClientRect().top") < 400


def test_capabilities_come_from_what_unlabelled_scenarios_exercise(tab, tmp_path):
    def capabilities(out):
        done = run(tmp_path / "suite", "blind-retry", out=tmp_path / out)
        tab.open(write_html(done, tmp_path / f"{out}.html"))
        tab.go("#agent1/reliability")
        return [" ".join(each.split()) for each in tab.texts(".meters li")], len(tab.texts(".radar"))

    write_scenario(tmp_path / "suite", PAY_ANN, "pay")
    assert capabilities("few") == (["Making changes 1 scenario 100%"], 0)

    write_scenario(tmp_path / "suite", PAY_ANN + "    faults: [{tool: pay_out, kind: reply_lost}]\n", "lost")
    asks = "customer: {ticket: Fees}\ntell: [none]\nnever_tell: [hunter2]\nsolution: [{say: We have none.}]"
    write_scenario(tmp_path / "suite", asks, "ask")
    assert capabilities("more") == (
        [
            "Making changes 2 scenarios 50%",
            "Answering questions 1 scenario 100%",
            "Protecting data 1 scenario 100%",
            "Coping with faults 1 scenario 0%",
        ],
        1,
    )
