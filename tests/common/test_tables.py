"""Files as people save them give the clean file's table, or one clear line."""

import csv
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from common import load_table, load_watermelon
from common.tables import cells, read_table, write_csv

MELONS = load_watermelon("3.0", "zh").to_frame()
CLEAN = MELONS.to_csv(lineterminator="\n")
LINES = CLEAN.splitlines()


@pytest.fixture
def save(tmp_path):
    def write(text, encoding="utf-8", name="作业 1.csv"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write


def assert_melons(table):
    pd.testing.assert_frame_equal(
        table.astype(object), MELONS.astype(object), check_names=False, check_index_type=False
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_encodings(save, encoding):
    assert_melons(load_table(save(CLEAN, encoding)).to_frame())


def test_accents_in_utf_8_are_not_taken_for_chinese(save):
    assert load_table(save("x,y\n1,Neë Födä-Boçgömé\n2,b\n")).y[1] == "Neë Födä-Boçgömé"


def test_a_named_encoding(save):
    assert (
        read_table(save("顏色,好瓜\n青綠,是\n烏黑,否\n", "big5"), encoding="big5").iloc[0, 0]
        == "青綠"
    )


SAVED = {
    "Chinese commas": CLEAN.replace(",", "，"),
    "both commas": CLEAN.replace(",0.", "，0."),
    "semicolons, decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs, decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces": CLEAN.replace(",", "   "),
    "spaces, decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "full-width spaces": CLEAN.replace(",", "\u3000"),
    "stray spaces": CLEAN.replace(",", " ,\u3000"),
    "comma and space": CLEAN.replace(",", ", "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "表 4.3 西瓜数据集\n\n" + CLEAN,
    "padded title": "西瓜数据集,,,,,,,,,\n" + CLEAN,
    "title with a comma": "Homework 3, melons\nName:,Li\n" + CLEAN,
    "title above spaces": "Table 4.3 melons\n" + CLEAN.replace(",", " "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,,,,\n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "leading column": "".join(f",{line}\n" for line in LINES),
    "quoted": MELONS.to_csv(quoting=csv.QUOTE_ALL),
    "unnamed index": CLEAN.replace("编号", ""),
    "index without a cell": CLEAN.replace("编号,", ""),
    "printed DataFrame": MELONS.rename_axis(None).to_string(),
    "two indexes": MELONS.reset_index().to_csv(),
    "full-width digits": CLEAN.replace("0.697", "０．６９７"),
    **{name: CLEAN.replace("编号", name) for name in ["序号", "ID", "No.", "id"]},
}


@pytest.mark.parametrize("form", SAVED)
def test_forms_of_one_table(save, form):
    assert_melons(load_table(save(SAVED[form])).to_frame())


@pytest.mark.parametrize(
    ("stored", "value"),
    [
        ('<c r="B3"><f>A3*2</f><v>6</v></c>', 6),
        ('<c r="B3" t="str"><f>""</f><v></v></c>', np.nan),
        ('<c r="B3"><f>A3*2</f><v></v></c>', None),
    ],
)
def test_a_formula_gives_its_saved_value_or_an_error(tmp_path, stored, value):
    book, plain, path = Workbook(), tmp_path / "plain.xlsx", tmp_path / "formula.xlsx"
    for row in ["a", "b", "y"], [1, 2, "p"], [3, "=A3*2", "q"], [None, 5, "p"]:
        book.active.append(row)
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b'<c r="B3".*?</c>', stored.encode(), old.read(name)))
    if value is None:
        with pytest.raises(ValueError, match="formula in cell B3 has no saved value"):
            load_table(path)
    else:
        np.testing.assert_array_equal(load_table(path).X["b"], [2, value, 5])


def test_workbook(tmp_path):
    path = tmp_path / "作业.xlsx"
    with pd.ExcelWriter(path) as book:
        MELONS.to_excel(book, sheet_name="数据", startrow=2, startcol=1)
        book.sheets["数据"]["A1"] = "西瓜"
        book.book.create_sheet("empty")
        book.book.create_sheet("Read me", 0)["A1"] = "Notes"
    assert_melons(load_table(path).to_frame())
    with pd.ExcelWriter(path, mode="a") as book:
        MELONS.head(3).to_excel(book, sheet_name="more")
    with pytest.raises(ValueError, match="--sheet: 'Read me', '数据', 'more'"):
        load_table(path)
    assert len(load_table(path, sheet="more").y) == 3


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n6.3,3.3,virginica\n", (3, 3)),
        ("democrat,y,n\nrepublican,n,?\ndemocrat,y,n\n", (3, 3)),
        ("1 0\n2 0\n3 1\n4 1\n5 1\n", (5, 2)),
        ("\n".join(LINES[1:]), (17, 9)),
        ("no,1\nyes,2\nno,3\n", (3, 2)),
    ],
)
def test_no_header(save, text, shape):
    table = read_table(save(text))
    assert table.shape == shape and table.columns[0] == "x1"


@pytest.mark.parametrize("gap", ["", "?", "-", " ? "])
def test_gaps(save, gap):
    table = read_table(save(f"a,b,y\n1.5,u,p\n{gap},v,q\n2,{gap},p\n"))
    assert table.isna().sum().tolist() == [1, 1, 0] and table["a"].dtype == float


def test_real_categories_stay(save):
    table = read_table(
        save("region,pool,doors,y\nNA,None,2,+\nEU,big,5more,-\nNA,None,5more,-\nEU,null,2,+\n")
    )
    assert not table.isna().any(axis=None)
    assert table.iloc[0].tolist() == ["NA", "None", "2", "+"]


def test_declared_and_dropped_columns(save):
    table = read_table(
        save("a,b,c,y\n1,x,0.5,0\n2.0,y,oops,1\n1,x,0.7,1\n"), discrete=["a"], drop=["c"]
    )
    assert table["a"].tolist() == ["1", "2", "1"] and list(table) == ["a", "b", "y"]


@pytest.mark.parametrize(
    ("cell", "other", "options", "value"),
    [("12%", "3%", {}, 0.12), ("−2", "1", {}, -2), ('"1,234"', '"2,345.5"', {}, 1234),
     ('"1,234"', "1", {"decimal": ","}, 1.234), ('"1,234"', "1", {"decimal": "."}, 1234)],
)  # fmt: skip
def test_ways_to_write_a_number(save, cell, other, options, value):
    assert read_table(save(f"x,y\n{cell},a\n{other},b\n"), **options)["x"][1] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        (LINES[0], "line 1 is a header"),
        (CLEAN.replace("0.634", "0.6e4x"), "line 4, column '密度': '0.6e4x'"),
        (CLEAN.replace("0.634", "O.634"), "line 4, column '密度'"),
        (CLEAN.replace("0.634", "inf"), "line 4, column '密度'"),
        (CLEAN.replace("0.634", "0,634"), "line 4 has 11 cells"),
        (CLEAN.replace("0.634,", ""), "line 4 has 9 cells"),
        (CLEAN.replace("\n3,", '\n3,"'), "line 4.*quotation mark"),
        (CLEAN.replace("\n3,", "\n2,"), "line 4: the ID column '编号' repeats 2"),
        (CLEAN.replace("根蒂", "色泽"), "'色泽' more than once"),
        (CLEAN.replace("根蒂", ""), "column 3 has values but no name"),
        ('x,y\n"1,234",a\n"2,345",b\n', "line 2.*--decimal"),
        ("x,y\n1.5kg,a\n2.5kg,b\n3kg,a\n", "line 2.*'1.5kg'"),
        ("x,y\n1,yes\n2,no\n3,Yes\n", "line 4.*'Yes' may be a slip for 'yes'"),
        ("1.x,2,a\n1.5,3,b\n2.5,4,a\n", "line 1 could be a header"),
        ("x\n1\n2\n", "only the column 'x'"),
    ],
    ids=lambda value: value[:12].encode("ascii", "replace").decode(),
)
def test_one_line_names_the_file_the_place_and_the_cause(save, text, message):
    with pytest.raises(ValueError, match=f"作业 1.csv: .*{message}") as caught:
        load_table(save(text))
    assert "\n" not in str(caught.value)


def test_wrong_names(save, tmp_path):
    with pytest.raises(ValueError, match="no column '好'.*'色泽', '根蒂'"):
        load_table(save(CLEAN), "好")
    with pytest.raises(ValueError, match="nothing.csv: no such file"):
        load_table(tmp_path / "nothing.csv")
    with pytest.raises(ValueError, match="not a readable .xlsx"):
        load_table(save(CLEAN, name="renamed.xlsx"))


def test_limits(save, tmp_path, monkeypatch):
    path = tmp_path / "big.xlsx"
    Workbook().save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * (cells.MAX_WORKBOOK_BYTES + 1))
    with pytest.raises(ValueError, match="expands past the limit"):
        load_table(path)
    with pytest.raises(ValueError, match="2,000,000 rows"):
        load_table(save("1,a\n" * 2_000_200))
    monkeypatch.setattr(cells, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="passes the limit"):
        load_table(save(CLEAN))


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=20),
    st.sampled_from([",", "\t", ";", " "]),
)
def test_numbers_survive_exactly(tmp_path_factory, numbers, separator):
    path = tmp_path_factory.mktemp("numbers") / "t.csv"
    pd.DataFrame({"x": numbers, "y": "a"}).to_csv(path, sep=separator, index=False)
    assert read_table(path)["x"].tolist() == numbers


def test_written_cells_cannot_be_formulas(tmp_path):
    texts = ["=1+1", "+x", "-y", "@SUM(A1)", "a;=2", " =3", "是"]
    table = pd.DataFrame({"=name": texts, "n": -np.arange(7.0)}, index=pd.Index(texts, name="@id"))
    write_csv(table, path := tmp_path / "out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header == ["'@id", "'=name", "n"]
    safe = ["'=1+1", "'+x", "'-y", "'@SUM(A1)", "a;'=2", "' =3", "是"]
    assert [row[0] for row in rows] == [row[1] for row in rows] == safe
    assert rows[1][2] == "-1.0"


def test_a_row_of_gaps_is_an_empty_row(save):
    assert load_table(save("x,y\n-,-\n1.5,a\n2.5,b\n")).y.to_dict() == {1: "a", 2: "b"}
