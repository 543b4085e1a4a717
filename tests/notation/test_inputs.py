import os
import sys
from decimal import Decimal

import pytest

from oat_asp.errors import Fault
from oat_asp.notation.inputs import count_situations, read_situations
from oat_asp.notation.limits import MAX_LINE
from oat_asp.notation.values import Symbol

CLEAN = "timestamp,cpu_load\n2024-03-01 10:00:00,1.125\n2024-03-14 10:00:00,-1200.5\n"


@pytest.fixture
def read(write):
    def read(content, name="in.csv"):
        return list(read_situations(str(write(name, content))))

    return read


@pytest.fixture
def send(monkeypatch):
    """Writes to standard input. A reader that asks for more finds nothing, instead of hanging."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(reading) as source:
        monkeypatch.setattr(sys, "stdin", source)
        yield lambda text: os.write(writing, text.encode())
    os.close(writing)


def roles(situations):
    return [dict(situation.propositions[0].roles) for situation in situations]


@pytest.mark.parametrize(
    ("table", "count"),
    [
        ("count;price\n12.000;3\n5;0,25\n", 12000),
        ("count;price\n1,250;0,25\n", Decimal("1.25")),
        ('count,price\n"12,000",0.25\n', 12000),
        ("count;host\n1.250;10.100.200.123\n", Decimal("1.25")),
        ("count;price;pair\n1.250;0.25;1,2\n", Decimal("1.25")),
    ],
)
def test_other_columns_settle_a_number_that_its_own_does_not(read, table, count):
    assert roles(read(table))[0]["count"] == count


@pytest.mark.parametrize("table", ["heat;damp\n20,5;40,1\n21,5;41,2\n", "Log, May\nn;heat\na;20,5\nb;21,5\n"])
def test_decimal_commas_are_not_taken_for_separators(read, table):
    assert [each["heat"] for each in roles(read(table))] == [20.5, 21.5]


def test_a_row_is_a_situation(read):
    first, second = read('Time,Host Name,n,zip,Note,OK\n5,web1,-2,007,"a,\nb",TRUE\n\n4,,0.50\n')
    assert [(each.time, each.line, each.propositions[0].type) for each in (first, second)] == [
        (5, 2, "row"),
        (4, 5, "row"),
    ]
    assert roles([first, second]) == [
        {
            "time": 5,
            "host_name": Symbol("web1"),
            "n": -2,
            "zip": "007",
            "note": "a,\nb",
            "ok": Symbol("true"),
        },
        {"time": 4, "n": Decimal("0.50")},
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1200.5", "1.200,5").replace("1.125", "1,125"),
        CLEAN.replace("-1200.5", '"-1,200.5"'),
        CLEAN.replace("-1200.5", "(1200.5)"),
        CLEAN.replace("-1200.5", "−１２００．５"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        "Load report\n\n" + CLEAN,
        "Exported by operations, March\nDate,2024-03-15\n" + CLEAN,
        CLEAN.replace("timestamp,cpu_load", '"TimeStamp", CPU Load (%) '),
        CLEAN.replace("cpu_load\n", "cpuLoad\n,(%)\n"),
        CLEAN.replace("cpu_load\n", "cpu_load\n,-\n"),
        CLEAN.replace("1.125\n", "1.125\n\ufefftimestamp,cpu_load\n"),
        CLEAN.replace("2024-03-01", "01/03/2024").replace("2024-03-14", "14/03/2024"),
        CLEAN.replace("2024-03-01", "3/1/2024").replace("2024-03-14", "3/14/2024"),
    ],
)
def test_a_table_as_people_save_it(read, saved):
    assert read(saved, "saved.CSV") == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("value\n1,5\n2\n", [{"value": Decimal("1.5")}, {"value": 2}]),
        ("Stock\nitem,count\nnut,3\n", [{"item": Symbol("nut"), "count": 3}]),
        ("# a, b\nitem,count\nnut,3\n", [{"item": Symbol("nut"), "count": 3}]),
        ("# sold,price\n2,3\n", [{"sold": 2, "price": 3}]),
        ("word,n\ntime,1\nday,2\n", [{"word": Symbol("time"), "n": 1}, {"word": Symbol("day"), "n": 2}]),
        (",x\n0,1\n", [{"column_1": 0, "x": 1}]),
        ("a,b\n", []),
        ("", []),
    ],
)
def test_tables_without_times(read, content, expected):
    assert roles(read(content)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_the_encodings_that_windows_saves(read, encoding):
    saved = "Ort;Größe °C\r\nKöln – Süd;“5 €”\r\n".encode(encoding)
    assert roles(read(saved)) == [{"ort": "Köln – Süd", "größe_c": "“5 €”"}]


@pytest.mark.parametrize("text", ["한국어 텍스트", "°°°°", "🙂🙂"])
def test_valid_utf_8_is_never_taken_for_anything_else(read, text):
    assert roles(read(f"a,b\n1,{text}\n" * 2000))[-1]["b"] == text


@pytest.mark.parametrize(
    "saved",
    [
        "Taken,v\n14/03/2024 09:30,7\n14/03/2024 09:35,8\n",
        "v,host,created_at\n7,a,2024-03-14T09:30:00Z\n8,a,2024-03-14T09:35:00Z\n",
        "Fecha;Hora;v\n14.03.2024;09:30;7\n14.03.2024;09:35;8\n",
        "v;Hora;Fecha\n7;09:30;14.03.2024\n8;09:35;14.03.2024\n",
        "Day,Time,v\n14 Mar 2024,9:30 am,7\n14 Mar 2024,9:35 am,8\n",
        "Date,Hour,v\n2024-03-14,09:30,7\n2024-03-14,09:35,8\n",
        "date,timestamp,v\n2024-03-14,09:30,7\n2024-03-14,09:35,8\n",
        "Date;Time;v;;\n14/03/2024;09.30.00;7;;\n14/03/2024;09.35.00;8;;\n",
        "Date,Time,v\n20240314,0930,7\n20240314,0935,8\n",
        "Aika;v\n14.3.2024 9.30;7\n14.3.2024 9.35;8\n",
        "timestamp,v\n20240314093000,7\n20240314093500,8\n",
        "time,v\n1710408600000,7\n1710408900000,8\n",
        "host,ts,v\na,1710408600000000000,7\na,1710408900000000000,8\n",
        '"date","v"\n"a","2024-03-14 09:30:00",7\n"b","2024-03-14 09:35:00",8\n',
        '"seen","v"\n"1","2024-03-14 09:30:00",7\n"2","2024-03-14 09:35:00",8\n',
        "Id,q\nStatus,Done\nNotes,\nLabel,v\n2024/03/14 09:30:00,7\n2024/03/14 09:35:00,8\n",
        "Logger,Roof\nTaken,v\n,(kg)\n2024-03-14 09:30,7\n2024-03-14 09:35,8\n",
        "start,end,v\n2024-03-14 09:30,2024-03-14 09:31,7\n2024-03-14 09:35,2024-03-14 09:36,8\n",
    ],
)
def test_an_export_keeps_its_times(read, saved):
    found = read(saved)
    assert [each.time for each in found] == [1710408600, 1710408900]
    assert [each["v"] for each in roles(found)] == [7, 8]


def test_a_time_in_milliseconds_is_a_role_in_seconds(read):
    assert roles(read("time,v\n1710408600250,7\n"))[0]["time"] == Decimal("1710408600.25")


def test_elapsed_time_counts_in_the_unit_of_its_heading(read):
    assert [each.time for each in read("Time (ms),v\n0,1\n250,2\n")] == [0, 0.25]


@pytest.mark.parametrize(
    "saved",
    [
        "item,due\nnut,2024-03-14\nbolt,2023-01-20\n",
        "version,v\n1.2.24,1\n1.2.25,2\n",
        "host,v\n10.1.20.4,1\n",
        "phone,v\n1710408600,1\n",
        "runner,lap\nA,2:05\n",
    ],
)
def test_what_only_resembles_a_rows_time_is_data(read, saved):
    assert {each.time for each in read(saved)} == {None}


def test_times_below_a_header_block_on_a_pipe_are_not_passed_over(send):
    send("Id,q\nStatus,Done\n2024/03/14 09:30:00,7\n")
    with pytest.raises(Fault, match="<stdin>:3: this row starts with the time"):
        list(read_situations("-"))


def test_a_letter_saved_as_two_characters_is_the_letter(read):
    assert roles(read("a,b\n1,Ko\u0308ln\n"))[0]["b"] == Symbol("K\u00f6ln")


def test_spaces_around_a_type_are_no_part_of_it(read):
    assert read('{"@type": " tank "}', "a.jsonl")[0].propositions[0].type == "tank"


def test_date_and_time_columns_are_joined(read):
    assert read("Date,Time\n14.03.2024,9:30\n")[0].stamp == "2024-03-14T09:30:00"


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.csv", "time,x\n1,2\n2,3,4\n", "3: this row has 3 cells, but the header has 2"),
        ("a.csv", "time,x\n1,2\nTotal,2\n", '3: cannot read "Total" as a time'),
        ("a.csv", 'time,x\n1,"2\n2,3\n', "2: a quoted cell does not end"),
        ("a.csv", "time,x\n01/02/2024,1\n", '2: the date "01/02/2024" could have its day or its month first'),
        ("a.csv", "time,x\n13/02/2024,1\n02/14/2024,1\n", '3: the date "02/14/2024" has its day and month'),
        ("a.csv", "time;x\n1;1,234\n", '2: "1,234" in the column x could be 1234 or 1.234'),
        ("a.csv", "timestamp,x\n45352.5,1\n", "2: 45352.5 looks like a spreadsheet's count of days"),
        ("a.csv", "2024-03-01,1\n2024-03-02,2\n", "1: the first row holds data"),
        ("a.csv", "1,2\n3,4\n", "1: the first row holds data"),
        ("a.csv", "Load,load\n1,2\n", "1: 2 columns are named load"),
        ("a.csv", CLEAN.encode("utf-16-le"), "1: this line holds a NUL"),
        ("a.csv", "id,opened,closed\n1,2024-03-01 10:00,2024-03-02 11:00\n", "2: the columns opened and"),
        ("a.csv", "Seen,x\n2024-03-01,1\n2024-03-02,1\nsoon,2\n", '4: cannot read "soon" as a time'),
        ("a.csv", "Seen,x\n45352.4166666667,1\n", "2: 45352.4166666667 looks like a spreadsheet's count"),
        ("a.csv", "time,x\n900000000000,1\n", "2: the time 9e+11 is out of range"),
        ("a.csv", '"a","b"\n"Fiat",1,5\n', "2: this row has 3 cells, but the header has 2"),
        ("a.oat", "(:a)\n\0", "2: this line holds a NUL"),
        ("a.jsonl", '[]\n\n[{"x": 1}]\n', '3: a proposition needs an "@type"'),
        ("a.jsonl", "[\n]\n", "1: this JSON is spread over several lines"),
        ("a.xlsx", "", " cannot tell what this file holds"),
        pytest.param("a.csv", "a,b\n1," + "x" * 200_000, "2: a cell is longer than 131,072", id="cell"),
        pytest.param("a.csv", "a," * 20_000, "1: the table has more than 10,000 columns", id="columns"),
        pytest.param("a.jsonl", " " * (MAX_LINE + 1), "1: this line is longer than", id="line"),
    ],
)
def test_faults_give_file_line_and_cause(read, name, content, fault):
    with pytest.raises(Fault) as caught:
        read(content, name)
    assert f"{name}:{fault}" in str(caught.value)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(Fault, match="no such file"):
        list(read_situations(str(tmp_path / "none.csv")))
    with pytest.raises(Fault, match="is a directory"):
        list(read_situations(str(tmp_path)))
    assert count_situations(str(tmp_path / "none.csv")) is count_situations("-") is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.oat", "(situation (:as .A))\n(:x (:in .B) :in .Z)\n(situation)\n(:y (:in\n.A))"),
        ("a.jsonl", '[]\r\n\r\n{"time": 4}\r\n{"@type": "x"}'),
        ("a.csv", 'Title\ntime,x\n1,"a\nb"\n,\n2,\n3,3\n'),
    ],
)
def test_counting_agrees_with_reading(read, tmp_path, name, content):
    assert len(read(content, name)) == count_situations(str(tmp_path / name)) == 3


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('\n{"time": 1}\n', '{"time": 2}\n'),
        ("time,x\n1,5\n", "2,6\n"),
        ("Title\ntime;x\n1;5\n", "2;6\n"),
        ("(situation :timestamp 1)\n(:a)\n(situation :timestamp 2)\n", "(situation)\n"),
    ],
)
def test_standard_input_is_read_as_it_arrives(send, first, second):
    situations = read_situations("-")
    send(first)
    assert next(situations).time == 1
    send(second)
    assert next(situations).time == 2
    situations.close()
    assert not sys.stdin.closed


def test_stray_words_on_standard_input_are_a_fault(send):
    send("hello\n")
    with pytest.raises(Fault, match="<stdin>:1: this is not the notation"):
        list(read_situations("-"))
