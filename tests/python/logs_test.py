from pathlib import Path

import pytest
from conftest import tool

import catena

USUAL = [f"10:00:{i % 60:02} session opened for user {user}"
         for i, user in enumerate(["ann", "bob", "eve", "joe", "kim"] * 8)]
TODAY = ["10:01:00 session opened for user zoë", "", "10:01:01 café is on fire"]


@pytest.fixture
def model(tmp_path: Path) -> catena.Model:
    catena.train(tmp_path / "m", texts=USUAL, preset="log")
    (tmp_path / "today.log").write_text("\n".join(TODAY) + "\n", encoding="utf-8")
    return catena.Model(tmp_path / "m")


def test_results_are_catlogs(model: catena.Model, tmp_path: Path) -> None:
    today = str(tmp_path / "today.log")
    assert model.patterns() == tool("catlog", "patterns", model.path)
    assert model.parse(today) == tool("catlog", "parse", model.path, today)
    assert [line["values"] for line in model.parse(texts=TODAY)] == [
        ["10:01:00", "zoë"], [], ["10:01:01"]]
    (finding,) = model.diff(texts=TODAY)
    assert finding["first_line"] == 3
    assert [finding["example"][span["begin"]:span["end"]] for span in finding["spans"]] == [
        "café is on fire"]
    first = tool("catlog", "diff", model.path, today)[0]
    assert model.diff(today)[0]["template"] == first["template"]


def test_watch_yields_each_new_kind_once(model: catena.Model, tmp_path: Path) -> None:
    findings = model.watch(tmp_path / "today.log")
    assert next(findings)["example"] == TODAY[2]
    with open(tmp_path / "today.log", "a", encoding="utf-8") as log:
        log.write(f"{TODAY[2]}\n10:01:02 roof is gone\n")
    assert next(findings)["first_line"] == 5
    findings.close()
    with pytest.raises(catena.Error, match="missing"):
        next(model.watch(tmp_path / "missing"))
