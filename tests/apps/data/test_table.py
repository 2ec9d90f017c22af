import numpy as np
import pytest

from verify.apps.data.dataset import DataError
from verify.apps.data.table import read_table

CLEAN = "size,price,sold\n1.5,1200,no\n-0.25,300.5,yes\n2,15,yes\n"
SIGNED = [[-1, -1.5, -1200], [1, -0.25, 300.5], [1, 2, 15]]


@pytest.fixture
def read(tmp_path):
    def read(text, label="sold", decimal=None, drop=()):
        (path := tmp_path / "sales.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, label, decimal, drop)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": 'size,price,sold\n"1,5",1200,no\n"-0,25","300,5",yes\n2,15,yes\n',
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.split()),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Sales, first quarter\n\n" + CLEAN,
    "title that is the label": "sold,,\n" + CLEAN,
    "spaces": CLEAN.replace(",", " , "),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "upper case": CLEAN.replace("sold", "SOLD"),
    "zero and one": CLEAN.replace("no", "0").replace("yes", "1"),
    "signs": CLEAN.replace("no", "-1").replace("yes", "+1", 1).replace("yes", "1.0"),
    "numbers sort as numbers": CLEAN.replace("no", "9").replace("yes", "10"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows code page": ("Preise in €\n" + CLEAN).encode("cp1252"),
    "the index of pandas": ",size,price,sold\n0,1.5,1200,no\n1,-0.25,300.5,yes\n7,2,15,yes\n",
    "the row names of R": '"","size","price","sold"\n"a",1.5,1200,"no"\n"b",-0.25,300.5,"yes"\n"c",2,15,"yes"\n',
    "true and false labels": CLEAN.replace("no", "FALSE").replace("yes", "TRUE"),
    "label first": "sold,size,price\nno,1.5,1.2e3\nyes,−.25,300.5\nyes,2.,15\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, form):
    data = read(SAVED[form])
    assert data.names == ("intercept", "size", "price")
    assert data.signed.tolist() == SIGNED
    assert np.array([data.exact(row) for row in range(3)], dtype=float).tolist() == SIGNED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("300.5", ""), r"row 2 \(line 3\), column 'price': the value is missing"),
        ("\n\n" + CLEAN.replace("300.5", "dear"), r"row 2 \(line 5\), column 'price': 'dear' is not a number"),
        (CLEAN.replace("300.5", "NaN"), "row 2 .* 'price': 'NaN' is not a finite number"),
        (CLEAN.replace("300.5", "-inf"), "row 2 .* 'price': '-inf' is not a finite number"),
        (CLEAN.replace("300.5", "1e999"), "row 2 .* 'price': 1e999 is not a finite number"),
        (CLEAN.replace(",no", ","), "row 1 .* 'sold': the label is missing"),
        (CLEAN.replace("no", "nan"), "row 1 .* 'nan' is not a class"),
        (CLEAN.replace("no", "yes"), "only one class"),
        (CLEAN + "1,1,maybe\n", r"3 classes.*'maybe' \(1 of the rows, first at row 4"),
        (CLEAN + "1,1\n", "row 4 .* ends after 2 of 3 cells"),
        (CLEAN + "1,5,1,no\n", "row 4 .* 4 cells, and the header 3"),
        (CLEAN.replace("sold", "bought"), "no column is named 'sold'.*'size', 'price', 'bought'"),
        (CLEAN.replace("price", "sold"), "columns 2 and 3 are all named 'sold'"),
        (CLEAN.replace("size", ""), "column 1 has no name"),
        (CLEAN.replace("300.5", '"300,5"'), "row 2 .* '300,5' does not use '.' as its decimal mark"),
        ("3,4,no\n" + CLEAN, "line 1 holds data"),
        ("size,price,sold\n", "no rows follow the header"),
        ("", "the file is empty"),
        (CLEAN.replace("1200", '"12"00'), "line 2: .*quotation mark"),
    ],
)
def test_what_cannot_be_used_is_named(read, text, message):
    with pytest.raises(DataError, match=f"sales.csv: .*{message}"):
        read(text)


def test_a_class_is_not_taken_for_a_column(read):
    with pytest.raises(DataError, match="'no' is a class"):
        read(CLEAN + "7,7,no\n", label="no")


def test_thousands_or_decimals_is_asked_and_not_guessed(read):
    text = "price;sold\n1,234;no\n5;yes\n"
    with pytest.raises(DataError, match=r"'1,234' may be a decimal or a number of thousands.*--decimal"):
        read(text)
    assert read(text, decimal=",").signed[0, 1] == -1.234
    assert read(text, decimal=".").signed[0, 1] == -1234


def test_a_missing_file(tmp_path):
    with pytest.raises(DataError, match=r"absent\.csv: No such file"):
        read_table(tmp_path / "absent.csv", "y")


def test_true_and_false_are_one_and_zero(read):
    assert read("new,sold\nTrue,yes\nFALSE,no\n").signed.tolist() == [[1, 1], [-1, 0]]


def test_a_dropped_column_may_hold_anything(read):
    assert read(CLEAN.replace("1200", "dear"), drop=["Price"]).names == ("intercept", "size")
    for name, message in (("sold", "holds the classes"), ("cost", "no column is named 'cost'")):
        with pytest.raises(DataError, match=message):
            read(CLEAN, drop=[name])
