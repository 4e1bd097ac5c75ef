"""Excel workbooks in, with each cell as Excel shows it: 007, 35% and 7:45, not 7, 0.35 and 0.3229."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from earbench.formats.excel_formats import BUILT_IN, shown
from earbench.formats.files import MAX_FILE_BYTES, read_bytes
from earbench.formats.header import SEARCH_ROWS, check_above, find_header, under_header
from earbench.model.errors import InputError

_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FAILED = re.compile(
    _CELL + rb'(?:[^>]*?t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]*)'
    rb'|(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)'
)


def read_workbook(path: Path, mapping: Mapping[str, str], sheet: str | None) -> tuple[pl.DataFrame, list[str]]:
    data = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES >> 30} GB.")
        chosen = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), path, mapping, sheet)
        cells = _sheet_xml(archive, chosen.name)
        formats = _number_formats(archive, cells)
    except (CalamineError, zipfile.BadZipFile, KeyError, ElementTree.ParseError):
        raise InputError(f"{path}: not an xlsx workbook, or one with a password. Save it again as xlsx.") from None

    rows = [
        [cell if isinstance(cell, str) else shown(cell, formats.get((r, c), "")) for c, cell in enumerate(row)]
        for r, row in enumerate(chosen.to_python(skip_empty_area=False))
    ]
    # The workbook library gives a formula that failed, or was never worked out, as an empty cell.
    for letters, number, error in _FAILED.findall(cells) if b"<f" in cells or b't="e"' in cells else ():
        r, c = _place(letters, number)
        if r < len(rows) and c < len(rows[r]):
            rows[r][c] = error.decode() or "#UNCALCULATED"
    line, _ = find_header(rows, mapping)
    check_above(rows, line, path)
    for (top, left), (bottom, _) in chosen.merged_cell_ranges or []:
        # Merging down means "the same for these rows". Merging across only makes room.
        if top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    schema = {str(place): pl.String for place in range(len(rows[line]))}
    return under_header(pl.DataFrame(rows[line + 1 :], schema=schema, orient="row"), rows[line], line + 2)


def _choose_sheet(book: CalamineWorkbook, path: Path, mapping: Mapping[str, str], name: str | None) -> CalamineSheet:
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if name is not None and name not in book.sheet_names:
        raise InputError(f"{path}: no sheet '{name}'. It has: {', '.join(book.sheet_names)}.")
    loaded = (book.get_sheet_by_name(one, load_merged_cells=True) for one in ([name] if name else visible))
    sheets = [sheet for sheet in loaded if sheet.height]
    if not sheets:
        raise InputError(f"{path}: the workbook is empty.")
    tops = ([list(map(str, row)) for row in sheet.to_python(nrows=SEARCH_ROWS)] for sheet in sheets)
    known = [find_header(top, mapping)[1] for top in tops]
    tables = [sheet for sheet, count in zip(sheets, known, strict=True) if count >= min(2, max(known))]
    if len(tables) > 1:
        names = ", ".join(sheet.name for sheet in tables)
        raise InputError(f"{path}: several sheets could hold the data ({names}). Choose one with --sheet NAME.")
    return tables[0]


def _elements(archive: zipfile.ZipFile, member: str, query: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(archive.read(f"xl/{member}")).findall(query)


def _sheet_xml(archive: zipfile.ZipFile, sheet: str) -> bytes:
    entry = next(e for e in _elements(archive, "workbook.xml", "{*}sheets/*") if e.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = _elements(archive, "_rels/workbook.xml.rels", f"*[@Id='{link}']")[0].attrib["Target"]
    return archive.read("xl/" + target.removeprefix("/xl/"))


def _number_formats(archive: zipfile.ZipFile, cells: bytes) -> dict[tuple[int, int], str]:
    """The format of each cell whose format changes what it says. The workbook library does not give these."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    custom = _elements(archive, "styles.xml", "{*}numFmts/*")
    codes = BUILT_IN | {element.attrib["numFmtId"]: element.attrib["formatCode"] for element in custom}
    styles = [codes.get(style.get("numFmtId", ""), "") for style in _elements(archive, "styles.xml", "{*}cellXfs/*")]
    return {
        _place(letters, number): code
        for letters, number, style in (re.findall(_CELL + rb'[^>]*?\bs="(\d+)"', cells) if any(styles) else ())
        if int(style) < len(styles) and (code := styles[int(style)])
    }


def _place(letters: bytes, number: bytes) -> tuple[int, int]:
    return int(number) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
