import json
from dataclasses import asdict

import pytest

from bench.arm.counts import Count
from bench.arm.estimates import Board, ratios
from bench.arm.instructions import Row, read_counts, report

PUBLISHED = {"piper": Count(4e9, 4e9, 4, 4), "kokoro": Count(40e9, 40e9, 4, 5)}


def test_the_slower_anchor_decides():
    board = Board("Pi", "a72", {"piper": 0.5, "kokoro": 8}, slowdown=2)
    assert board.rates(PUBLISHED) == {"piper": 1e9, "kokoro": 0.5e9}
    assert board.estimate(Count(3e9, 0.25e9, 2, 2.5), PUBLISHED) == pytest.approx((3, 0.5))


def test_ratios_are_for_equal_speech():
    assert ratios(Count(1e9, 0.2e9, 2, 2), PUBLISHED["piper"]) == pytest.approx((0.5, 0.1))


def test_the_latest_count_is_reported_and_only_fp32_serves_other_cores(tmp_path):
    int8 = Row("piper", "int8", "int8", "a72")
    noted = [(Row(family, "published", "fp32", "a72"), count) for family, count in PUBLISHED.items()]
    noted += [(int8, Count(9e9, 9e9, 4, 4)), (int8, Count(2e9, 1e9, 4, 4))]
    path = tmp_path / "counts.jsonl"
    path.write_text("".join(json.dumps({"row": row, "count": asdict(each)}) + "\n" for row, each in noted))
    rows = [row._replace(cpu=cpu) for row in (noted[0][0], int8) for cpu in ("a53", "a72", "a76")]
    text = report(rows, read_counts(path))
    assert "| piper int8 (int8) | A72 | 500 | 1000 | 0.500 | 0.250 | whole |" in text
    assert "| piper int8 (int8) | - | - | 0.20, 0.40 s | 0.48, 0.95 s | - |" in text
    assert "| piper published (fp32) | 1.08, 4.33 s |" in text
