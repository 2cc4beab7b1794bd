"""The `review` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from statewitness.cli.options import Encoding, RunPath

app = typer.Typer()


@app.command()
def review(
    run: RunPath,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write a sample to this new CSV file.")] = None,
    labels: Annotated[Path | None, Option(metavar="FILE", help="Read a labelled sample back.")] = None,
    share: Annotated[
        float, Option(metavar="FRACTION", help="Of the trials that are neither high-risk nor uncertain.")
    ] = 0.2,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
    encoding: Encoding = None,
) -> None:
    """Measure the judge against people's labels on a sample of trials."""
    from statewitness.analysis.judge_calibration import calibration_of
    from statewitness.report.terminal import plain
    from statewitness.workflows.review.labels import export_review, import_labels
    from statewitness_sandbox.errors import BadInput

    if out and labels:
        raise BadInput("Give --out to export a sample or --labels to read one back, not both.")
    if out:
        sample = export_review(run, out, share=share, seed=seed)
        message = (
            f"Wrote {out}. Rows: {sample.rows}. Trials: {sample.trials} of {sample.judged} judged "
            f"({sample.priority} high-risk or uncertain).\n"
            "Under label, write yes if the statement is true of the transcript, and no if not.\n"
            f"Save it as CSV in UTF-8, then: statewitness review {run} --labels {out}"
        )
    else:
        calibration = import_labels(run, labels, encoding=encoding) if labels else calibration_of(run)
        message = str(calibration or f"{run} was run without a judge.")
    print(plain(message))
