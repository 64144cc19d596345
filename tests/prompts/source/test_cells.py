from tests.support.scripts import fields, found


def test_each_bad_row_costs_only_itself(read):
    bad = [
        "../up,x",
        "/etc/x,x",
        "a//b,x",
        "C:\\x,x",
        ",x",
        "mute,",
        "s,x,fast",
        "s,x,9",
        'q,"open',
        "c,x,1,y",
    ]
    script = read("\n".join(["name,text,speed", *bad, 'ok,"two\nlines","0,9"', 'say,"Sales" is closed']))
    assert found(script) == [("error", f"line {number}") for number in range(2, 12)]
    assert fields(script) == [
        ("ok", "two\nlines", None, None, 0.9),
        ("say", "Sales is closed", None, None, None),
    ]


def test_what_a_spreadsheet_shows_in_place_of_a_value_is_not_spoken(read):
    spoilt = ["Err:502", "#WERT!", "#DIV/0!", "#NOM?", "#####", "1.38E+10", "6.22202123456789e+18"]
    rows = (f"n{number},{text}" for number, text in enumerate([*spoilt, "#", "#1!", "13800138000"]))
    script = read("\n".join(["name,text", *rows]), "script.csv")
    assert found(script) == [("error", f"line {number}") for number in range(2, 2 + len(spoilt))]
