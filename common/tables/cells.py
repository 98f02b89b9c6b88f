"""Cut a text file or a workbook into rows of text cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

MAX_BYTES = 200 * 2**20
MAX_WORKBOOK_BYTES = 50 * 2**20  # once expanded
MAX_ROWS = 2_000_000
MAX_CELLS = 25_000_000
MAX_COLUMNS = 20_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # with Big5, GBK would be misread
COMMAS = ",，"  # typed tables mix the two

Row = tuple[int, list[str]]  # the line number that the reader sees, and the cells


def read_rows(path: Path, sheet: str | None, encoding: str | None) -> tuple[Iterator[Row], str]:
    """The rows that are not blank, and the separator ("" for a workbook)."""
    if not path.is_file():
        raise ValueError("this is a folder, not a file." if path.is_dir() else "no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"the file passes the limit of {MAX_BYTES >> 20} MB.")
    if path.suffix.lower() in (".xls", ".ods", ".et", ".numbers"):
        raise ValueError(f"{path.suffix} is not supported; save it as .xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook_rows(path, sheet), ""
    text = _decode(path.read_bytes(), encoding)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + 100:
        raise ValueError(f"the file passes the limit of {MAX_ROWS:,} rows.")
    separator = _separator(text[:200_000])
    if text.count(separator[0]) > MAX_CELLS and separator != " ":
        raise ValueError(f"the file passes the limit of {MAX_CELLS:,} cells.")
    return _text_rows(text, separator, strict=True), separator


def _decode(raw: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    try:
        if encoding:
            return raw.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"it cannot be read as {encoding}: {error}.") from None
    readings = from_bytes(raw, cp_isolation=ENCODINGS, threshold=1.0)
    best = min(readings, key=lambda text: "utf_8" not in text.could_be_from_charset, default=None)
    if best is None or "\0" in (text := str(best)):
        raise ValueError("this is not text in UTF-8, UTF-16, GBK or cp1252; name its --encoding.")
    return text.removeprefix("\ufeff")


def _text_rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    if separator == COMMAS:
        text = text.replace("，", ",")
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=True)
    line = 0
    try:
        for cells in reader:
            if strict and reader.line_num > line + 1 and any(map(_swallows_rows, cells)):
                raise csv.Error("a quotation mark is not closed")
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield line + 1, cells
            line = reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {line + 1}: {error}.") from None


def _swallows_rows(cell: str) -> bool:
    return bool(re.search(r"[,;\t].*\n.*[,;\t]|\n\Z", cell))


def _separator(start: str) -> str:
    """The separator that cuts the first lines most evenly."""

    def evenness(separator: str) -> tuple[float, int]:
        widths = [len(cells) for _, cells in islice(_text_rows(start, separator), 50)]
        counts = Counter(width for width in widths if width > 1)
        width, count = max(counts.items(), key=lambda item: item[::-1], default=(1, 0))
        return (count / len(widths), width) if 2 * counts.total() >= len(widths) > 0 else (0, 1)

    scores = {separator: evenness(separator) for separator in ["\t", ";", ",", COMMAS, "；", "|"]}
    if scores["\t"][0] >= 0.6 or scores[";"][0] >= 0.6:  # then commas are likely to be decimal
        scores = {key: score for key, score in scores.items() if key in ("\t", ";")}
    best = max(scores, key=lambda separator: scores[separator][0])
    best = best if scores[best][0] else ","
    share, width = evenness(" ")
    spaces_win = share > scores[best][0] and width >= scores[best][1]
    return " " if spaces_win and not (scores[best][0] and f"{best[0]} " in start) else best


def _workbook_rows(path: Path, sheet: str | None) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise ValueError(
                    f"the workbook expands past the limit of {MAX_WORKBOOK_BYTES >> 20} MB; "
                    "save it as CSV."
                )
            has_formulas = any(
                b"f>" in archive.read(name) for name in archive.namelist() if "worksheets/" in name
            )
        with path.open("rb") as file:
            book = load_workbook(file, read_only=True, data_only=True)
            shown = {page.title: page for page in book.worksheets if page.sheet_state == "visible"}
            for page in shown.values():
                page.reset_dimensions()  # the stated size is often wrong
            filled = [name for name, page in shown.items() if next(_sheet_rows(page), None)]
            tables = [name for name in filled if _holds_a_table(shown[name])] or filled
            if sheet not in filled and (sheet or len(tables) > 1):
                raise ValueError(f"choose a sheet with --sheet: {', '.join(map(repr, filled))}.")
            if filled:
                page = shown[sheet or tables[0]]
                yield from _sheet_rows(page)  # first, so that its limits hold for the check too
                if has_formulas:
                    _check_formulas(page, load_workbook(file, read_only=True)[page.title])
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"this is not a readable .xlsx workbook ({error}).") from None


def _check_formulas(saved: Any, typed: Any) -> None:
    """A program that writes formulas saves no values for them, which would then pass for gaps."""
    typed.reset_dimensions()
    for results, cells in zip(saved.iter_rows(), typed.iter_rows(), strict=True):
        for result, cell in zip(results, cells, strict=True):
            if cell.data_type == "f" and result.value is None and result.data_type != "str":
                raise ValueError(
                    f"the formula in cell {cell.coordinate} has no saved value; "
                    "open the workbook in Excel or WPS and save it again."
                )


def _holds_a_table(page: Any) -> bool:
    """A page of notes has one cell in a row."""
    return sum(sum(map(bool, cells)) > 1 for _, cells in islice(_sheet_rows(page), 50)) > 1


def _sheet_rows(page: Any) -> Iterator[Row]:
    n_cells = 0
    for line, values in enumerate(page.iter_rows(values_only=True), 1):
        n_cells += len(values)
        if n_cells > MAX_CELLS or line > MAX_ROWS:
            raise ValueError(f"the sheet passes {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
        cells = ["" if value is None else str(value) for value in values]
        if "".join(cells).strip():
            yield line, cells
