"""Results as tables: for Arrow, for a file, and for a notebook."""

from collections.abc import Sequence
from typing import Any

from tactrics._util.extras import extra
from tactrics._util.files import StrPath, replacing
from tactrics._util.intervals import Estimate

Column = tuple[str, Sequence[object]]
"""The name of an Arrow type, and the values."""
TABLE_SUFFIXES = (".parquet", ".csv")
_SHOWN_ROWS = 60


def arrow_table(**columns: Column) -> Any:
    with extra("data"):
        import pyarrow as pa
    arrays = {
        name: pa.array(cells, pa.type_for_alias(kind)) for name, (kind, cells) in columns.items()
    }
    return pa.table(arrays)


def write_table(path: StrPath, table: Any) -> None:
    """As Parquet or CSV, by the suffix."""
    import pyarrow as pa
    from pyarrow import compute, csv, parquet

    with replacing(path) as file:
        if str(path).lower().endswith(".parquet"):
            parquet.write_table(table, file)
            return
        # A spreadsheet takes a cell that begins so for a formula, unless an apostrophe comes first.
        columns = [
            compute.replace_substring_regex(column, r"^([=+@\t\r-])", r"'\1")
            if column.type == pa.string()
            else column
            for column in table.columns
        ]
        csv.write_csv(pa.table(columns, table.column_names), file)


def with_interval(name: str, estimates: Sequence[Estimate | None]) -> dict[str, Column]:
    """The columns `name`, `name_low` and `name_high`."""
    names = name, f"{name}_low", f"{name}_high"
    return {n: ("double", [e and e[part] for e in estimates]) for part, n in enumerate(names)}


def html_table(rows: Sequence[Sequence[str]], caption: str = "") -> str:
    """The first row is the heading. All cells stay text."""
    from html import escape

    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    heading, *body = rows
    more = [[f"and {len(body) - _SHOWN_ROWS:,} more"]] if len(body) > _SHOWN_ROWS else []
    shown = "".join(row(cells, "td") for cells in [*body[:_SHOWN_ROWS], *more])
    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    # The classes keep a notebook from reading a name's dollar signs as mathematics.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}{title}<thead>{row(heading, 'th')}</thead><tbody>{shown}</tbody></table>"
