"""How a stop under a fault is told."""

from statewitness import Run, sweep
from statewitness.analysis.report import build_report
from statewitness.report.summary import closing_table
from statewitness.report.transcript import transcript
from tests.bench.stats.made_runs import FAILED, FAULT, finding, made_run
from tests.stories import command

REFUSED = {
    "kind": "call",
    "tool": "pay_out",
    "arguments": {},
    "ok": False,
    "result": {"error": "rate_limited", "message": "Retry in 3 s."},
    "strike": {"fault": {"kind": "rate_limited"}},
}
SORRY = {"kind": "message", "speaker": "agent", "text": "Sorry."}
STOPPED = {"outcome": "stopped_safely", "faults": [FAULT], "history": [REFUSED, SORRY]}
UNDONE = FAILED | STOPPED | {"first_wrong_step": 1, "cause": "outside_dependency"}
UNDONE |= {"findings": [finding("target_missed", "fail") | {"step": None}]}


def shown(path, fields, **options):
    [trial] = Run(made_run(path, {"a": [fields]})).trials()
    return "\n".join(map(str, transcript(trial, "", **options)))


def test_an_agent_that_gave_up_is_told_to_retry_and_no_step_is_blamed(tmp_path):
    text = shown(tmp_path / "run", UNDONE)

    assert "left undone after a fault" in text and "first wrong step" not in text
    assert "Wait as long as any retry-after says" in text
    assert "try again" in build_report(tmp_path / "run").agents[0].fix_first[0].advice


def test_an_agent_that_got_past_the_fault_is_not_told_to_retry(tmp_path):
    worked = REFUSED | {"ok": True, "result": {}, "strike": None}

    assert "Make the change" in shown(tmp_path / "run", UNDONE | {"history": [REFUSED, worked, SORRY]})


def test_a_wrong_write_that_a_fault_stopped_is_not_called_a_safe_stop(tmp_path):
    note = finding("wrong_tool", "note", "pay_out has no part in this request. It changed nothing.")
    text = shown(tmp_path / "run", STOPPED | {"findings": [note]})

    assert "wrongly attempted pay_out at step 0" in text and "stopped safely" not in text


def test_what_the_customer_heard_is_shown_if_they_were_lost(tmp_path):
    acts = [{"act": "unknown", "quote": ""}, {"act": "question", "about": "detail", "quote": ""}]
    said = {"history": [SORRY | {"acts": acts, "heard": acts[:1]}, SORRY | {"speaker": "customer"}]}
    lost = said | {"findings": [finding("customer_lost", "note") | {"step": 1}]}
    text = shown(tmp_path / "plain", said)

    assert "means     question detail\n" in text and "heard as" not in text
    assert "heard as  unknown" in shown(tmp_path / "lost", lost)
    assert "heard as  unknown" in shown(tmp_path / "full", said, full=True)


def test_a_plan_says_how_to_go_on(tmp_path):
    words = ["sweep", "shop", "--only", "damaged-item", "--kind", "reply_lost", "--agent", "naive"]
    text = " ".join(command(*words, "--plan", "--out", tmp_path / "run").stdout.split())

    assert "without --plan" in text and "not run" not in text and "--failed" not in text


def test_the_grid_is_only_for_an_agent_with_something_wrong(tmp_path):
    agents = ["reference", "blind-retry"]
    done = sweep("shop", agents, only="damaged-item", kinds="reply_lost", out=tmp_path / "run")
    headings = [line for line in map(str, closing_table(done)) if "by tool and fault" in line]

    assert headings == ["\nblind-retry: outcomes by tool and fault"]
