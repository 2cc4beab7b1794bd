"""The test that a reader takes once, before any run relies on it."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from statewitness.analysis.wording import several, spending
from statewitness.core.cache_folder import cache_folder
from statewitness.core.config import chosen_reader
from statewitness.core.examination import Examination, ExaminationResult
from statewitness.core.files import read_text, write_atomically
from statewitness.core.options import RULES, Options
from statewitness.language.model_reader import ModelReader, make_reader
from statewitness.models.estimate import tokens_and_money
from statewitness.models.specs import prices_of
from statewitness.scenario.suite import built_in_suites
from statewitness.store.folder import MANIFEST, RunFolder
from statewitness.workflows.examination.cases import SHIPPED_TEST, read_cases
from statewitness.workflows.examination.examiner import Examiner
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.hashing import digest

log = logging.getLogger(__name__)

_OPTIONS = ("reader", "out", "config", "base_url", "timeout", "concurrency", "progress")


def examine(
    reader: str | None = None, *, cases: str | Path | None = None, **options: Any
) -> ExaminationResult:
    """Have a reader take the shipped test, unless it has; or measure it, or the rules, on other `cases`.

    Takes `out`, `config`, `base_url`, `timeout`, `concurrency` and `progress`.
    """
    if unknown_names := options.keys() - set(_OPTIONS):
        raise BadInput(unknown("option", min(unknown_names), ("cases", *_OPTIONS)))
    settings = chosen_reader(Options.of({**options, "reader": reader}))
    model = make_reader(settings)
    if cases is None and model:
        return _kept(result_file(model)) or _take_once(model, settings, settings.out)
    if cases is None and reader != RULES:
        raise BadInput(f"Name the reader to examine: --reader openai:MODEL, or --reader {RULES}.")
    file = SHIPPED_TEST if cases is None else Path(cases)
    examiner = Examiner(read_cases(file), model, settings, built_in_suites() if cases is None else None)
    if model:
        log.info("Expected of the reader: about %s.", _expected(examiner, settings))
    return examiner.examine(digest(read_text(file)), settings.out, to_qualify=False)


def result_file(reader: ModelReader) -> Path:
    """Where this reader's result on today's test is kept."""
    # Two servers may each call their model by the same name.
    name = digest(reader.identity["version"], reader.identity.get("base_url"), _test_hash())
    return cache_folder() / "examinations" / f"{name}.json"


def examination_for(options: Options, known: Examination | None = None) -> Examination | None:
    """The result of the reader that a run names, which takes the test now if it has none.

    A result that the resumed run holds stands, as does `known`, so that another machine does not pay again.
    """
    if not (reader := make_reader(options)):
        return None
    for stored in (_stored_in(options.out, reader), known):
        if stored and (stored.reader, stored.test) == (reader.identity["version"], _test_hash()):
            return stored
    if kept := _kept(result_file(reader)):
        return kept.counts
    if options.cluster:  # the examination is taken here, and so needs the key here
        return examination_for(options.model_copy(update={"cluster": None}))
    return _take_once(reader, options, None).counts


def _stored_in(out: Path | None, reader: ModelReader) -> Examination | None:
    """Raises `BadInput` if the run to resume named another reader, before this one is paid for."""
    if not out or not (out / MANIFEST).is_file() or not any((folder := RunFolder(out)).scan()):
        return None
    manifest, version = folder.manifest, reader.identity["version"]
    stored = manifest.examination
    if (named := stored.reader if stored else manifest.read_by) != version:
        raise BadInput(
            f"{out} holds a different run. Use another --out, or have its trials read again with "
            f"`regrade --reader`.\n  reader: was {named}, is now {version}"
        )
    return stored


def _expected(examiner: Examiner, options: Options) -> str:
    return tokens_and_money(examiner.expected_size(), prices_of(options.reader, options))


def _test_hash() -> str:
    return digest(read_text(SHIPPED_TEST))


def _take_once(reader: ModelReader, options: Options, out: Path | None) -> ExaminationResult:
    file = result_file(reader)
    lock = FileLock(file.with_suffix(".lock"))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()  # another process may be paying for the same examination
    except OSError as error:
        raise BadInput(
            f"The reader's examination cannot be kept in {file.parent}: {error.strerror}. "
            "Set STATEWITNESS_CACHE to a folder that can be written."
        ) from None
    try:
        return _kept(file) or _take(reader, options, file, out)
    finally:
        lock.release()


def _kept(file: Path) -> ExaminationResult | None:
    with suppress(OSError, ValidationError):
        return ExaminationResult.model_validate_json(file.read_bytes())
    return None


def _take(reader: ModelReader, options: Options, file: Path, out: Path | None) -> ExaminationResult:
    cases, name = read_cases(SHIPPED_TEST), reader.identity["version"]
    examiner = Examiner(cases, reader, options, built_in_suites())
    # A warning, so that it is shown from Python too.
    log.warning(
        "The reader %s must first be examined, on %s. That spends tokens, once, and outside any budget: "
        "about %s.",
        *(name, several(len(cases), "conversation"), _expected(examiner, options)),
    )
    # The trials are kept too, so that an examination that is interrupted goes on where it stopped.
    folder = out or file.with_name(f"{file.stem}-{digest(examiner.scenario_hashes)[:8]}")
    result = examiner.examine(_test_hash(), folder, to_qualify=True)
    write_atomically(file, result.model_dump_json(indent=1).encode() + b"\n")
    verdict = "qualified" if result.qualified else "fell short"
    log.info("The reader %s. The examination used %s.", verdict, spending(result.usage))
    return result
