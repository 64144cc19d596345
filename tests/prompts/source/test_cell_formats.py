from datetime import datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tts.prompts.source.cell_formats import shown

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DAY = datetime(2027, 3, 9, 17, 5, 7)


@pytest.mark.parametrize(
    ("value", "style", "expected"),
    [
        (5.2, '"$"#,##0.00', "$5.20"),
        (1219.9, "¥#,##0.00", "¥1,219.90"),
        (-5, "[$€-407]0.00", "-€5.00"),
        (5.2, ACCOUNTING, "$5.20"),
        (-5.2, "0.00;[Red](0.00)", "(5.20)"),
        (0, '0;-0;"none"', "none"),
        (2 / 3, "0.00", "0.67"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (0.5, "#.##", ".5"),
        (0.1256, "0.0%", "12.6%"),
        (1_500_000, '0.0,," million"', "1.5 million"),
        (2134, "00000", "02134"),
        (8005551234, "(000) 000-0000", "(800) 555-1234"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (0.5, "# ?/?", "1/2"),
        (2.25, "# ?/8", "2 2/8"),
        (5, '0" minutes"', "5 minutes"),
        (5, 'General"元"', "5元"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "@", "7"),
        ("Ann", '"Dear "@', "Dear Ann"),
        ("Hello", ACCOUNTING, "Hello"),
        (time(9, 30), "h:mm AM/PM", "9:30 AM"),
        (time(0, 5), "h:mm AM/PM", "12:05 AM"),
        (timedelta(hours=26), "[h]:mm", "26:00"),
        (timedelta(seconds=3725), "[mm]:ss", "62:05"),
        (DAY, "mmmm", "March"),
        (DAY, "d-mmm", "9-Mar"),
        (DAY, "mm-dd-yy", "2027-03-09"),
        (DAY, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Tuesday, March 09, 2027"),
        (DAY, "yyyy/m/d hh:mm:ss", "2027/3/9 17:05:07"),
        (DAY, 'm"月"d"日"aaaa上午/下午h"时"mm"分";@', "3月9日星期二下午5时05分"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, style, expected):
    assert shown(value, style) == expected


@given(
    st.floats(-1e20, 1e20) | st.sampled_from([DAY, time(1), timedelta(2), "a"]),
    st.lists(st.sampled_from([*'0#?.,/%;@ "\\[]hms', "[h]", "[<1]", "E+", "8"]), max_size=8).map("".join),
)
def test_no_format_is_an_error(value, style):
    assert isinstance(shown(value, style), str)
