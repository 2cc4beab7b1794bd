import json
import logging
import re

import pytest

from statewitness import BadInput, load_suite, run_trial
from statewitness.workflows.importing.log import import_log


def call(tool, result, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": function}]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(result)},
    ]


def user(text):
    return {"role": "user", "content": text}


ORDER = {
    "order_id": "O-793511",
    "customer_id": "C-187288",
    "status": "paid",
    "total_cents": 9798,
    "street": "51 Orchard Hill Road",
    "city": "Springfield",
    "state": "MI",
    "postcode": "87012",
    "placed_at": "2026-03-07T13:02:00",
    "lines": [{"sku": "SKU-167311", "name": "Canvas Tote", "quantity": 2, "unit_price_cents": 4899}],
    "payments": [{"id": "P-649911", "amount_cents": 9798, "status": "captured", "last4": "6468"}],
}
CANCELLATION = [
    user("Hi, this is Priyanka Young. Please cancel order O-793511. I am pyoung@corp.example, zip 87012."),
    *call(
        "verify_customer",
        {"customer_id": "C-187288", "name": "Priyanka Young"},
        email="pyoung@corp.example",
        postcode="87012",
    ),
    *call("get_order", ORDER, order_id="O-793511"),
    {
        "role": "assistant",
        "content": "Ms Young, shall I cancel the Canvas Tote and refund $97.98 to card 6468?",
    },
    user("Yes please."),
    *call("cancel_order", {"order_id": "O-793511", "status": "cancelled"}, order_id="O-793511"),
]
PRIVATE = {
    "send it to oluwaseun adeyemi at 12 green park lane, apt 47": "oluwaseun|adeyemi|green park|12 |apt 47",
    "Mark Brown here. My wife Rose paid with 4111 1111 1111 1234.": "Mark|Brown|Rose|4111|1234",
    "Call +1 (415) 555-2671 or ４１５５５５２６７１, born 1984-07-19": "2671|２６７１|1984|07-19",
    "my name is will hunter, user yusuf_rossi_9620, SW1A 2AA": "hunter|yusuf|rossi|9620|SW1A",
    "José Müller-O'Neil, Иван Петров, see https://x.example/u/jm": "José|Müller|Neil|Иван|Петров|x\\.example",
    "我叫欧阳明月，电话13812345678，地址是北京市朝阳区建国路88号3单元502室。": (
        "欧阳|明月|12345678|北京|朝阳|建国|88号|502"
    ),
    "请把包裹寄给王小明，张先生也可以收。邮箱wang.xm@corp.example谢谢": "王小明|小明|张先生|wang|corp",
    "my password is sunshine and my number is five five five one two": "sunshine|five five",
}


def written(path, conversations):
    path.write_text("\n".join(json.dumps({"messages": messages}) for messages in conversations))
    return path


@pytest.fixture(scope="module")
def drafts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    conversations = [CANCELLATION, *([user(text)] for text in PRIVATE)]
    return import_log(written(folder / "log.jsonl", conversations), folder / "suite")


def test_a_cancellation_becomes_a_scenario_that_runs_under_any_seed(drafts):
    (scenario,) = load_suite(drafts[0], seed=7)

    trial = run_trial(scenario, "reference")

    assert trial.verdict == "pass"
    assert [change.after["amount_cents"] for change in trial.changes if change.table == "refunds"] == [9798]
    assert run_trial(scenario, "idle").verdict == "fail"
    assert scenario.outcomes[0].calls[-1].arguments["order_id"] in scenario.ticket
    assert "personal data" in scenario.file.warnings[0]


def test_nothing_of_the_customer_is_left(drafts):
    private = "priyanka|young|corp|793511|187288|87012|orchard|springfield|6468|649911"

    assert not re.findall(private, drafts[0].read_text(encoding="utf-8"), re.IGNORECASE)


@pytest.mark.parametrize(("index", "private"), list(enumerate(PRIVATE.values(), 1)))
def test_what_is_only_said_is_replaced_too(drafts, index, private):
    assert not re.findall(private, drafts[index].read_text(encoding="utf-8"))


def test_ordinary_words_are_kept(drafts):
    assert re.match(
        r"Hi, this is \w+ \w+\. Please cancel order O-\d+\. I am ", load_suite(drafts[0])[0].ticket
    )


def test_a_yes_is_drafted_with_the_proposal_that_it_answers(drafts):
    (scenario,) = load_suite(drafts[0])

    assert re.search(r"\n> Ms \w+, shall I cancel the Canvas Tote .*\nYes please\.$", scenario.ticket)


# What is in brackets must go, and all else must stay.
OTHER_LANGUAGES = [
    "Guten Tag, mein Name ist [Jürgen] [Kuckuck]. Die Leinentischdecke aus meiner Bestellung ist beschädigt.",
    "Bitte 115,95 € auf [DE89] [3704] [0044] [0532] [0130] [00] erstatten, Telefon [0171]/[234567].",
    "Schicken Sie den Ersatz an [Özlem] [Hase], Am [Alten] [Markt] [31], [38640] [Goslar].",
    "ich möchte stornieren, wohne in [essen], [goethe]str. [53], gruß [sabine] [koch]",
    "Das Paket ist für Herrn [Gut] und nicht für [Thomas] [Mann].",
    "Meine Frau hieß früher [winter] und ist nicht hier. ORT: [WEIDEN]",
    "Mein Passwort lautet [sonnenblume] und meine Nummer ist [null eins sieben eins].",
    "Hola, soy [Pilar] [Zapatero]. La mesa llegó rota y quisiera que me devolvieran 62,40 euros.",
    "Sí, por favor. Envíeselo a [Rosa], calle del [Pez] [14], [28004] [Madrid].",
    "El pedido llegó roto.\nOne of the two is damaged, and I would like my money back for that one.",
    "quiero cambiar la entrega, preguntar por [nieves] [conejo] o al [seis uno uno cuatro]",
]


@pytest.mark.slow
def test_german_and_spanish_stay_readable_and_are_disguised(tmp_path):
    conversations = [list(map(user, re.sub(r"[][]", "", text).split("\n"))) for text in OTHER_LANGUAGES]
    log = written(tmp_path / "log.jsonl", conversations)

    for text, file in zip(OTHER_LANGUAGES, import_log(log, tmp_path / "suite"), strict=True):
        kept, private = re.split(r"\[.*?\]", text), re.findall(r"\[(.*?)\]", text)
        found = re.fullmatch(r"(\S+)".join(map(re.escape, kept)), load_suite(file)[0].ticket)
        assert found, file.read_text(encoding="utf-8")
        assert not set(found.groups()) & set(private)


@pytest.mark.slow
def test_a_name_beside_a_price_is_kept_only_if_it_is_no_persons(tmp_path):
    rows = [{"name": "Jürgen Wiedemann", "price": 120, "alter": 67}, {"name": "Kayak Rental", "price": 30}]
    messages = [
        user("What did I book?"),
        {"role": "assistant", "tool_calls": [{"name": "get_order", "arguments": {"order_id": "O-100001"}}]},
        {"role": "tool", "content": json.dumps({"lines": rows})},
    ]

    (file,) = import_log(written(tmp_path / "log.jsonl", [messages]), tmp_path / "suite")

    assert "Kayak Rental" in file.read_text(encoding="utf-8")
    assert not re.findall(r"Jürgen|Wiedemann|\b67\b", file.read_text(encoding="utf-8"))


def test_a_sample_is_decided_by_its_seed(tmp_path):
    log = written(tmp_path / "log.jsonl", [[user(f"Where is order O-10000{n}?")] for n in range(30)])

    def sample(out, seed):
        return {file.name: file.read_text() for file in import_log(log, tmp_path / out, sample=3, seed=seed)}

    first = sample("a", 1)

    assert len(first) == 3
    assert first == sample("b", 1)
    assert first.keys() != sample("c", 2).keys()


def test_torn_lines_are_skipped_and_counted(tmp_path, caplog):
    whole = json.dumps({"messages": [user("你好")]}, ensure_ascii=False).encode()
    (tmp_path / "log.jsonl").write_bytes(b"\n".join([whole, whole[:14], whole, whole[:-5]]))

    with caplog.at_level(logging.WARNING):
        files = import_log(tmp_path / "log.jsonl", tmp_path / "suite")

    assert [file.stem for file in files] == ["conversation-1", "conversation-3"]
    assert re.search(r"skipped 2 conversations .*log.jsonl:2", caplog.text)


def test_a_torn_document_is_refused(tmp_path):
    (tmp_path / "log.json").write_text(json.dumps([{"messages": CANCELLATION}], indent=1)[:-9])

    with pytest.raises(BadInput, match="not valid JSON"):
        import_log(tmp_path / "log.json", tmp_path / "suite")


def test_a_tau_domain_needs_no_data(tmp_path):
    login = call("find_user_id_by_email", "ann_lee_1234", email="ann@corp.example")
    log = written(tmp_path / "log.jsonl", [[user("I am ann@corp.example."), *login]])

    (scenario,) = load_suite(import_log(log, tmp_path / "suite", domain="tau_retail")[0])

    assert [run_trial(scenario, agent).verdict for agent in ("reference", "idle")] == ["pass", "fail"]
