"""The report as a PDF. The contents go to Typst as data, so no name is ever read as markup."""

import json
from typing import Any

import typst

from ukwarming.figures import FONTS
from ukwarming.report.document import TEMPLATES


def to_pdf(document: dict[str, Any]) -> bytes:
    return typst.compile(
        str(TEMPLATES / "report.typ"),
        sys_inputs={"report": json.dumps(document)},
        font_paths=[str(FONTS)],
        ignore_system_fonts=True,
    )
