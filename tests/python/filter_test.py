"""Scoring, filtering and sorting a corpus."""
import io
from pathlib import Path

import pytest

import catena


def test_records_are_scored_filtered_and_sorted_by_model() -> None:
    catena.train("prose", texts=["the cat sat on the mat and the dog ran to the door\n"] * 50)
    catena.train("digits", texts=[str(number) for number in range(500)])
    lines = [b'{"id": "a", "text": "314"}\n', b'{"id": "b",  "text": "the dog sat"}\r\n', b"{\n"]
    Path("corpus.jsonl").write_bytes(b"".join(lines))
    prose = catena.Model("prose")

    with pytest.warns(UserWarning, match="skipped 1 bad record"):
        scores = prose.score_records("corpus.jsonl", field="text", id_field="id", skip_bad=True)
    assert [(each["id"], each["line"]) for each in scores] == [("a", 1), ("b", 2)]
    assert scores[1]["bits_per_byte"] == pytest.approx(prose.score("the dog sat")["bits_per_byte"])

    kept = io.BytesIO()
    with pytest.raises(catena.Error, match="line 3.*skip_bad"):
        prose.filter("corpus.jsonl", kept, field="text", max_bits=scores[0]["bits_per_byte"] - 1)
    assert kept.getvalue() == lines[1]

    best = catena.which([prose, "digits"], texts=["271", "", "the mat"])
    assert [each["model"] for each in best] == ["digits", None, prose.path]
