"""The README's picture of the demo. It holds the text that it shows, so a test can tell if it is stale."""

import html
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from tests.bench.report.browser import chromium

PICTURE = Path(__file__).parents[3] / "docs" / "report.png"
_TEXT_CHUNK = b"iTXt" + b"Description" + b"\0" * 5  # uncompressed, and in no particular language
_HEADER_END = 33


def first_screen(report):
    section = re.search(r'(?s)id="overview">(.*?)</section>', report.read_text("utf-8"))[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", section)).split())


def assert_picture_shows(report):
    png = PICTURE.read_bytes()
    start = png.find(_TEXT_CHUNK)
    (length,) = struct.unpack_from(">I", png, start - 4)
    shown = png[start + len(_TEXT_CHUNK) : start + 4 + length].decode() if start > 0 else ""
    assert shown == first_screen(report), (
        "docs/report.png no longer shows the demo. Retake it: python -m tests.bench.report.picture\n"
        f"The picture: {shown}\nThe demo: {first_screen(report)}"
    )


def retake(folder):
    demo = [sys.executable, "-m", "statewitness", "certify", "--demo", "--out", "demo"]
    subprocess.run(demo, cwd=folder, check=True)
    report = folder / "demo" / "report.html"
    with chromium("chromium", folder / "profile") as tab:
        tab.open(report, width=1200)
        tab.open(report, width=1200, height=tab.run("document.documentElement.scrollHeight"))
        tab.screenshot(PICTURE)
    png, chunk = PICTURE.read_bytes(), _TEXT_CHUNK + first_screen(report).encode()
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    PICTURE.write_bytes(png[:_HEADER_END] + framed + png[_HEADER_END:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        retake(Path(scratch))
