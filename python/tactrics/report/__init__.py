"""Statistics of stored self-play runs: as data, as text and as a web page."""

from collections.abc import Sequence

from tactrics._util.files import StrPath, replacing
from tactrics.report._measuring import Opening, Report, Start, measure, measure_all
from tactrics.report._tables import as_text

__all__ = ["Opening", "Report", "Start", "as_text", "measure", "measure_all", "write_html"]


def write_html(path: StrPath, reports: Sequence[Report]) -> None:
    """One self-contained page with the runs side by side. It needs the extra `report`."""
    from tactrics.report.page import page

    with replacing(path) as file:
        file.write(page(reports).encode(errors="replace"))
