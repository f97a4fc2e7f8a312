"""Text as people save, paste and type it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES
from mlegui.study.tables import Choices, load_text, read, read_text

SAMPLE = [12.5, 13.25, 11.75]


def values(text, **choices):
    return read_text(text, Choices(**choices)).values.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "12.5 13.25 11.75",
        "12.5,13.25,11.75,",
        "12.5\t13.25\t11.75",
        "12.5 13.25\n11.75",
        "12.5, 13.25,\n11.75",
        "12.5\t13.25\n11.75\t",
        "12,5; 13,25; 11,75",
        "12,5 13,25 11,75",
        "12,5, 13,25, 11,75",
        "[12.5, 13.25, 11.75]",
        "x <- c(12.5,13.25,\n11.75)",
        "[1] 12.50 13.25\n[3] 11.75",
        "lengths\n12.5, 13.25, 11.75",
        "length,12.5,13.25,11.75",
        "Lengths: 12.5 13.25 11.75",
        "Lengths: 12.5, 13.25, 11.75",
        "\ufefflength\r\n12.5\r\n13.25\r11.75\r\n\r\n",
        "  12.5  \n \n\t13.25\n11.75\u00a0",
        "Trial 1\n12.5\n13.25\n11.75",
        "Trial 1\n12,5\n13,25\n11,75",
        "body length, cm\n12.5\n13.25\n11.75",
        "Lab 3 results\nlength\n12.5\n13.25\n11.75",
        "Lab results, 2024\n\nlength\n12,5\n13,25\n11,75",
        'Lab report\n""\nx\n12.5\n13.25\n11.75',
        "grade,x\nGood,12.5\nAverage,13.25\nAverage,11.75",
        "x,remark\n12.5,\n13.25,\n11.75,mean of two runs",
        "length\n(cm)\n12.5\n13.25\n11.75",
        "body length\n12.5 cm\n13.25 cm\n11.75cm",
        "cost\n$12.50\n$13.25\n11.75",
        "cost\n12,50 €\n13,25 €\n11,75 €",
        "share\n1250%\n1325 %\n1175%",
        "x\n1.25×10¹\n1.325 x 10^1\n１１.７５",
        "```csv\nx\n12.5\n13.25\n11.75\n```",
        "# made on 2024-01-05\n# x\n12.5\n# a pause of 5\n13.25\n11.75",
        "x\n12.5\n13.25\n11.75\nTotal: 37.5",
        "x\n12.5\n13.25\n11.75\n\nSource: the lab, 2024",
        "x\nNA\n12.5\nnull\n13.25\n#n/a\n11.75\nNaN",
        '"x"\n"1" 12.5\n"2" 13.25\n"3" 11.75',
        '"","x"\n"1",12.5\n"2",13.25\n"3",11.75',
        ",0\n0,12.5\n1,13.25\n2,11.75",
        "name,2024\nAnn,12.5\nBo,13.25\nMax,11.75",
        "Ann,12.5\nBo,13.25\nCy,11.75",
        "name size\nAnn 12,5\nBo 13,25\nCy 11,75",
        "day,x\n1 Jan 2024,12.5\n2 Jan 2024,13.25\n3 Jan 2024,11.75",
        "sex,x\nTotal,12.5\nTotal,13.25\nTotal,11.75",
        "name,x\nAnn,12.5\nBo,13.25\nCy,11.75\nMean,12.5\nSD,0.75\nMax,13.25",
        "| name | x |\n|---|--:|\n| a | 12.5 |\n| b | 13.25 |\n| c | 11.75 |",
    ],
)
def test_the_only_numbers_need_no_choice(text):
    assert values(text) == SAMPLE


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nid;x\n1;12,5\n2;13,25\n3;11,75",
        'id,x\n1,"12,5"\n2,"13,25"\n3,"11,75"',
        '"id" , "X" \n"1" , "12.5"\n"2", "13.25"\n"3", "11.75"',
        "id   x\n 1   12.5\n 2  13.25\n 3  11.75\n",
        "# id x\n1 12.5\n2 13.25\n3 11.75\n",
        "id,x (cm),\n1,12.5,\n2,13.25,\n3,11.75,\n,,",
        "id,x\n-,cm\n1,12.5\n2,13.25\n3,11.75",
        "id,x\n-,-\n1,12.5\n2,13.25\nAverage,12.9\n3,11.75",
        "Details,,Values\nid,who,x\n1,a,12.5\n2,b,13.25\n3,c,11.75",
        "Operator,Ann\nTemperature,21\n\nid,x\n1,12.5\n2,13.25\n3,11.75",
        "Lab 3, Monday\nid,x\n1,12.5\n2,13.25\n3,11.75\nMeasured by the lab, 2020",
        "id,x\n1,12.5\n2,13.25\nSubtotal,25.75\n3,11.75\nTOTAL (n=3),37.5\n* rounded",
        "x,id\n12.5,1\n13.25,2\n11.75,3\n37.5,Total",
        'note,x\n"two\nlines",12.5\n"a; b",13.25\n"a, b",11.75',
        "y\tx\na\t1\t12.5\nb\t5\t13.25\nc\t2\t11.75",
    ],
)
def test_a_named_column(text):
    assert values(text, column="x") == SAMPLE


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("x\n1.234\n2.345", {}, [1.234, 2.345]),
        ("x\n1,234\n0,345", {}, [1.234, 0.345]),
        ("x\n1,234\n2,345", {"decimal": "comma"}, [1.234, 2.345]),
        ("1,234\n2,345", {"decimal": "."}, [1234, 2345]),
        ("x\n1.234,5\n2.345", {}, [1234.5, 2345]),
        ("x\n1 234,5\n980,5", {}, [1234.5, 980.5]),
        ("x\n1\u202f234\n2'345", {}, [1234, 2345]),
        ("1,250.50\n980.25", {}, [1250.5, 980.25]),
        ("12,5\n14\n13,25", {}, [12.5, 14, 13.25]),
        ("12,5\n13,05", {}, [12.5, 13.05]),
        ("12,5\n13,25", {"separator": "none"}, [12.5, 13.25]),
        ("12,5\n13,25", {"column": "B"}, [5, 25]),
        ('a,x\nu,"1,250"\nv,980', {}, [1250, 980]),
        ("a;x\n0,5;1.250\n0,7;2.500", {"column": "x"}, [1250, 2500]),
        ("x\n(1.5)\n2.5-\n–3\n-$4", {}, [-1.5, -2.5, -3, -4]),
        ("850 740 900\n930 850", {}, [850, 740, 900, 930, 850]),
        ("170,165,180", {}, [170, 165, 180]),
        ("speed\n850 740 900\n930 850", {}, [850, 740, 900, 930, 850]),
        ("pay\n120 000\n340 500", {}, [120000, 340500]),
        ("170, 165", {}, [170, 165]),
        ("1,2,3,4\n5,6\n7", {}, [1, 2, 3, 4, 5, 6, 7]),
        ("1 2\n3 4", {"column": "all"}, [1, 2, 3, 4]),
        ("0,2\n1,0\n2,1", {"counts": "2"}, [0, 0, 2]),
        ("x,X\n1,2\n3,4", {"column": "X"}, [2, 4]),
        ("7\n1\n2", {"header": 1}, [1, 2]),
        ("a:b\n1:2", {"separator": ":", "column": "b"}, [2]),
        ("65", {}, [65]),
    ],
)
def test_marks_and_choices(text, choices, expected):
    assert values(text, **choices) == expected


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("x\n1,234\n2,345", {}, "“1,234” is ambiguous.*decimal mark"),
        ("x\n1.250\n980\n2.400", {}, "“1.250” is ambiguous"),
        ("0,109\n1,65\n2,22", {}, "“0,109” is ambiguous.*separator"),
        ("1 2\n3 4", {}, "Several columns.*“all”"),
        ("1l.75\n12.5\n13", {}, "“1l.75” in row 1"),
        ("x\n1l.75\n12.5\n13", {}, "“1l.75” in row 2"),
        ("x\n12.5\n13\n1l.75", {}, "“1l.75” in row 4"),
        ("x\n12,5\n1l,75\n13,5", {}, "“1l,75” in row 3"),
        ("x\nabsent\n12.5\n13", {}, "“absent” in row 2"),
        ("x\n1\nabsent\n12.5\n13\n14", {}, "“absent” in row 3"),
        ("x\n12.5\n13\nabsent", {}, "“absent” in row 4"),
        ("Height in cm\nabsent\n12.5\n13", {}, "“absent” in row 2"),
        ("x\n1,5\n2,5,3\n4,5", {}, "“2,5,3” in row 3"),
        ("x\n-\n12.5\n13", {}, "“-” in row 2"),
        ("body length\nabout 12\n13\n14", {}, "“about 12” in row 2"),
        ("name,x\nAnn,1\nBo,ill\nCy,3\nDi,4", {}, "“ill” in row 3"),
        ("1, 2, 3x, 4", {}, "“3x” in row 1"),
        ("x\n12.5\n13 25\n11.75\n14", {}, "“13 25” in row 3"),
        ("x\n12.5\n13,25\n11.75", {}, "“13,25” in row 3 has the wrong decimal mark"),
        ("x\n12\n1l\n13", {}, "“1l” in row 3"),
        ("x\n12 cm\n1 m\n13 cm", {}, "“1 m” in row 3 is not in cm"),
        ("x\n12%\n0.5\n13%", {}, "“0.5” in row 3"),
        ("x\n1\n1_000", {}, "“1_000”"),
        ("x\n1\n10²", {}, "“10²”"),
        ("x\n1\n-Inf", {}, "“-Inf” in row 3 is infinite"),
        ("x\n1\n1e999", {}, "“1e999” in row 3 is infinite or too large"),
        ("id,x\n1,12,5\n2,13,25", {"column": "x"}, "Row 2, “1,12,5”, has 3 cells"),
        ("id,x\n1,980\n2,1,250", {"column": "x"}, "Row 3"),
        ("a b c\n1 2 3\n4 6\n7 8 9", {"column": "b"}, "Row 3"),
        ('x,note\n1,"open\n2,b\n3,c', {}, "Row 2.*quotation mark"),
        ("a,b\n1,2", {"column": "c"}, "no column “c”.*“a” and “b”"),
        ("a,b\n1,\n2,NA", {"column": "b"}, "no values"),
        ("a,b\n1,2", {"column": "a", "counts": "a"}, "different columns"),
        ("x,n\n1,2.5\n2,-1", {"counts": "n"}, "“2.5” in row 2 is not a count.*“-1” in row 3"),
        ("x,n\n1,0", {"counts": "n"}, "no values"),
        ("x,n\n1,1e308\n2,1e308", {"counts": "n"}, "limit is 1,000,000"),
        ("1", {"decimal": ";"}, "not a decimal mark"),
        ("x1,x2\n", {}, "no values"),
        ("```r1", {}, "no values"),
        ("just words", {}, "no numbers"),
        ("101 out of 100", {}, "cannot be 101 successes in 100"),
    ],
)
def test_refusals_name_the_cause(text, choices, message):
    with pytest.raises(Refusal, match=message):
        values(text, **choices)


@pytest.mark.parametrize(
    "text", ["65 successes in 100", "65 out of 100\n", "65 heads in 100 tosses.", "65/100"]
)
def test_successes_in_trials(text):
    dataset = read_text(text)
    assert (dataset.values.tolist(), dataset.trials) == ([65], 100)


def test_what_is_left_out_is_reported():
    dataset = read_text("Lab 3\n\nwho,x\na,1\nb,NA\n\nc,\nd,2\nTotal,3\nSource: our lab")
    assert (dataset.name, dataset.skipped) == ("x", 2)
    assert dataset.notes == (
        "Left out row 1 (“Lab 3”) above the data.",
        "Left out row 9 (“Total 3”) as a total or summary.",
        "Left out row 10 (“Source: our lab”) as a footnote.",
        "Left out 1 blank row among the data.",
        "Left out 2 missing cells, in rows 5 and 7.",
    )


def test_doubts_are_reported():
    assert "sum of the others" in read_text("1.5\n2\n3\n6.5").notes[0]
    assert "without the counts" in read_text("x,count\n1,5\n2,7", Choices(column="x")).notes[0]
    assert read_text('x\n1\n""\n2').skipped == 1


def test_too_many_values():
    assert len(values(f"x,n\n1,{MAX_VALUES}", counts="n")) == MAX_VALUES
    for text in ("1\n" * 2 * MAX_VALUES, "1," * 2 * MAX_VALUES):
        with pytest.raises(Refusal, match="limit is 1,000,000 values"):
            read_text(text)


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", ","), (" ", "."), ("|", ".")]),
    st.sampled_from(["", "Lab 3 results\n\n"]),
)
def test_written_numbers_come_back_exactly(numbers, style, title):
    separator, mark = style
    rows = [f"{i}{separator}{number:.17e}".replace(".", mark) for i, number in enumerate(numbers)]
    assert values("\n".join([f"{title}id{separator}x", *rows]), column="x") == numbers


@given(st.text('0123456789,.;-e "\n\t#x%', max_size=30))
def test_any_text_gives_finite_values_or_a_message(text):
    reading = read(load_text(text + "1"), Choices())
    assert reading.problem or np.isfinite(reading.dataset.values).all()
