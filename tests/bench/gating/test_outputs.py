"""A gate's result as JUnit XML and as Markdown."""

from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from statewitness import gate, write_html
from statewitness.report.gate import markdown
from statewitness.report.junit import junit
from statewitness.report.markdown import escape_markdown
from tests.bench.stats.made_runs import FAULT, LETTERS, made_run

PIECES = [*"\\`*_~|<>[]()!#&$@:.-+= a1", "http://", "www.", "&amp;", "<b>", "](x)", "1. ", "`c`", "\n"]


def test_junit_has_a_case_for_each_scenario_under_a_name_that_stays(tmp_path):
    scenarios = {"good": "PPPP", "flaky": "PPFP", "known": "PFFP", "broken": "PPEP", "secret": "PPPF"}
    path = made_run(tmp_path / "run", scenarios, facts={"secret": {"split": "holdout"}})
    (tmp_path / "gate.yaml").write_text(
        "accept:\n  unchecked: [payment_counted]\n"
        "  failures: [{scenario: known, code: target_missed, reason: Soon, expires: 2999-01-01}]"
    )
    root = ElementTree.fromstring((text := junit(gate(path, tmp_path / "gate.yaml"))).encode())
    cases = {
        case.get("name"): (case[0].tag, case[0].text.partition(" See ")[0])
        for case in root.iterfind("*/testcase[@classname='ours.scenarios']")
    }

    assert cases == {
        "good": ("system-out", "4 of 4 passed."),
        "flaky": ("failure", "3 of 4 passed; 1 failed (1 target_missed)."),
        "known": ("skipped", "2 of 4 passed; 2 accepted as a known failure."),
        "broken": ("error", "3 of 4 passed; 1 errored or not run."),
        "holdout scenarios": ("failure", "3 of 4 passed; 1 failed (1 target_missed)."),
    }
    assert "secret" not in text
    assert "Soon" in root.find("*/testcase/skipped").text
    for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        assert int(root.get(count)) == int(root[0].get(count)) == len(root.findall(f".//{tag}"))


def test_the_markdown_says_what_changed_since_the_baseline(tmp_path):
    old = made_run(tmp_path / "old", {"worse": "PPPP", "better": "FFPP", "same": "PPPP"})
    new = made_run(tmp_path / "new", {"worse": "PFFF", "better": "PPPP", "same": "PPPP"})
    text = markdown(gate(new, baseline=old))

    assert "| Regressed | worse | 4 of 4 | 1 of 4 |\n| Improved | better | 2 of 4 | 4 of 4 |\n\n" in text


@pytest.mark.parametrize(
    "text", ["$463.80 was overpaid, of $0.00.", "a [plain + pay_out=partial:notify] #0 & R&D (it's 5 > 4!)"]
)
def test_ordinary_text_is_left_as_it_is(text):
    assert escape_markdown(text) == text


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(str.strip))
@example("![a](http://b) <img src=x>")
def test_any_text_stays_text(text):
    parser, escaped = MarkdownIt().enable(["table", "strikethrough"]), escape_markdown(text)
    for form, blocks in (("- {}", 7), ("## {}", 3), ("| {} |\n|---|", 9)):
        tokens = parser.parse(form.format(escaped))
        [inline] = [token.children for token in tokens if token.type == "inline"]

        assert len(tokens) == blocks and {token.type for token in inline} <= {"text", "code_inline"}
        shown = "".join(token.content for token in inline)
        assert shown.replace("`", "").split() == text.replace("`", "").split()


def test_a_regression_under_a_swept_fault_is_listed_by_cause(tmp_path):
    def swept(name, letter):
        fault = LETTERS[letter] | {"variant": "plain + pay_out=reply_lost", "trial": 0}
        fault["faults"] = [FAULT | {"swept": True}]
        facts = {"a": {"trials": 4}, "unseen-case": {"trials": 4, "split": "holdout"}}
        return made_run(tmp_path / name, {each: [*"PPPP", fault] for each in facts}, facts=facts)

    old, new = swept("old", "R"), swept("new", "U")
    text = markdown(gate(new, previous=old))
    page = write_html(new, tmp_path / "page.html", gate=gate(new, previous=old, holdout=True))

    for each in (text, page.read_text("utf-8")):
        assert "(unsafe_stop): 2 trials of a and 1 holdout scenario." in each
        assert "unseen-case" not in each
