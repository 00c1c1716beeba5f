import doctest
import itertools
import json
import os
import signal
import sys
import threading
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BUILD, SOURCE, run, sentences, tool

import catena
from catena import results

LINES = ["I am very gl", "", "Zoë is véry quixotic to léave the jukebox.", "a\0b"]
STDIN = "".join(line + "\n" for line in LINES)


@pytest.fixture
def model(corpus):
    return catena.Model(corpus / "model")


def typed(value, kind):
    assert kind.__required_keys__ <= value.keys()
    for key, hint in typing.get_type_hints(kind).items():
        if key in value and hint in (int, float, str, bool):
            assert type(value[key]) is hint, key
    return value


def test_the_manual_is_true():
    manual = SOURCE / "docs/reference/python.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False)
    assert tried > 10 and failed == 0


@pytest.mark.parametrize("passes", [1, 2])
def test_texts_and_files_make_the_model_that_cattrain_makes(passes):
    texts = ["".join(sentences(3000, 3)), *sentences(100, 4)]
    Path("in.jsonl").write_text("".join(json.dumps({"body": text}) + "\n" for text in texts))
    expected, = tool("cattrain", "tool", "in.jsonl", "--field=body", f"--passes={passes}",
                     "--rate=0.02", "--no-ratings")
    options = dict(passes=passes, rate=0.02, no_ratings=True, bytes=False, seed=None, threads=2)
    assert typed(catena.train("texts", texts=iter(texts), **options),
                 results.Training).items() <= expected.items()
    catena.train("files", Path().glob("*.jsonl"), field="body", **options)
    for name in "texts", "files":
        assert catena.Model(name).inspect() == tool("catinspect", "tool")[0]
    assert catena.train("files", "in.jsonl", field="body")["skipped_bytes"] > 0


def test_evaluation_is_the_tools(model, corpus):
    test = corpus / "test.txt"
    assert [typed(model.evaluate(test), results.Evaluation)] == tool("cateval", model.path, test)
    assert model.evaluate(texts=test.read_text()) == model.evaluate([test], threads=1)
    assert [model.evaluate(test, top=2, by="file", adapt=True, keys_every=3)] == tool(
        "cateval", model.path, test, "--top=2", "--by=file", "--adapt", "--keys-every=3")


def test_inspection_is_the_tools(model, corpus):
    assert [typed(model.inspect(), results.Summary)] == tool("catinspect", model.path)
    assert [typed(model.inspect("e", top=3), results.Node)] == tool(
        "catinspect", model.path, "e", "--top=3")
    found = model.categories("e", by="length", top=4, min_frequency=2)
    assert typed(found[0], results.Category) and found == tool(
        "catinspect", model.path, "--search=e", "--by=length", "--top=4", "--min-frequency=2"
    )[0]["categories"]
    catena.train("phrases", corpus / "train.txt", compose="phrases")
    found = catena.Model("phrases").phrases()
    assert typed(found[0], results.Phrase)
    assert found == tool("catinspect", "phrases", "--phrases")[0]["phrases"]


def test_predictions_are_the_tools(model):
    def ask(verb, *options, input=STDIN):
        return tool("catpredict", verb, model.path, *options, input=input)

    assert model.segment(STDIN) == [row["text"] for row in ask("segment")]
    assert model.segment_many(iter(LINES)) == [model.segment(line) for line in LINES]
    completions = [row["candidates"] for row in ask("complete", "--top=3", "--words=2")]
    assert model.complete_many(LINES, top=3, words=2) == completions
    assert typed(model.complete(LINES[0])[0], results.Completion)["word"] == "glad"
    gaps = [("I am very ", " to see"), ("", "é."), ("She", "")]
    queries = "".join(json.dumps({"left": left, "right": right}) + "\n" for left, right in gaps)
    assert model.fill_many(gaps) == [row["candidates"] for row in ask("fill", input=queries)]
    assert model.fill(*gaps[0]) == model.fill_many(gaps * 700)[-3]
    for ours, theirs in zip(model.score_many(STDIN.splitlines(True)), ask("score"), strict=True):
        assert typed(ours, results.LineScore)["novelty"] == theirs["novelty"]
        assert [ours["text"][span["begin"]:span["end"]] for span in ours["spans"]] == [
            span["text"] for span in theirs["spans"]]
    assert len(model.score(LINES[2])["spans"]) > 1
    assert model.score_many(LINES * 2000, threads=3) == model.score_many(LINES, threads=1) * 2000


def test_any_bytes_come_back(model):
    data = bytes(range(256)) * 300 + "é".encode()
    assert "".join(model.segment(data)).encode("utf-8", "surrogateescape") == data
    assert model.inspect("\udcff")["hex"] == "ff"
    catena.train(b"\xff", texts=[data], bytes=True)
    assert catena.Model(b"\xff").inspect()["characters"] == len(data)


@pytest.mark.parametrize("call, kind, message", [
    (lambda m: catena.Model(b"no\xff"), catena.Error, r"no\\xff"),
    (lambda m: catena.Model("a\0b"), catena.UsageError, "no path"),
    (lambda m: catena.train("new", "missing.txt"), catena.Error, "missing.txt: No such file"),
    (lambda m: catena.train("new", []), catena.UsageError, "either files"),
    (lambda m: catena.train("new", "a.txt", texts="a"), catena.UsageError, "either files"),
    (lambda m: catena.train("new", texts="a", field="x"), catena.UsageError, "apply to files"),
    (lambda m: catena.train("new", texts="a", rate=7), catena.UsageError, "rate"),
    (lambda m: catena.train("new", texts="a", passes=0), catena.UsageError, "passes"),
    (lambda m: catena.train("new", texts="a", colour=1), catena.UsageError, "colour"),
    (lambda m: catena.train("new", __file__, date_field="x"), catena.UsageError,
     "^date_field needs field,"),
    (lambda m: m.phrases(), catena.Error, 'with compose="phrases"$'),
    (lambda m: catena.train("new", texts=[1]), TypeError, "not int"),
    (lambda m: catena.train(m.path, texts="a", left=9), catena.UsageError, "cannot change"),
    (lambda m: m.evaluate(texts=[]), catena.Error, "no text"),
    (lambda m: m.evaluate(texts="a", by="month"), catena.UsageError, "by neither"),
    (lambda m: m.evaluate(texts="a", top=0), catena.UsageError, "top"),
    (lambda m: m.categories(by="colour"), catena.UsageError, "colour"),
    (lambda m: m.complete("a", top=-1), ValueError, "top takes"),
    (lambda m: m.score_many(["a"], threads=0), catena.UsageError, "threads takes"),
    (lambda m: m.score_many("one line"), TypeError, "many texts"),
])
def test_failures_are_exceptions_and_leave_nothing(model, call, kind, message):
    with pytest.raises(kind, match=message):
        call(model)
    assert os.listdir() == []


def test_a_failing_iterable_loses_nothing_that_it_gave():
    def failing():
        yield from sentences(50, 5)
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        catena.train("model", texts=failing())
    assert catena.Model("model").inspect()["characters"] == len("".join(sentences(50, 5)))


def test_a_model_opens_twice_and_while_it_trains():
    catena.train("model", texts="first")
    first, opened = catena.Model("model"), []

    def texts():
        opened.append(catena.Model("model"))
        with pytest.raises(catena.Error):
            catena.train("model", texts="a second writer")
        yield "second"

    catena.train("model", texts=texts())
    assert [each.inspect()["characters"] for each in (first, *opened, catena.Model("model"))] == [
        5, 5, 11]


def test_threads_share_a_model(model):
    def work(seed):
        lines = sentences(30, seed)
        return (model.segment_many(lines), model.score_many(lines), model.inspect("e"),
                model.fill_many(zip(lines, lines)), model.evaluate(texts=lines),
                model.complete_many(line[:12] for line in lines))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [work(seed) for seed in range(8)]


@pytest.mark.parametrize("job", ["train", "evaluate"])
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_a_job(model, job):
    # Only the other thread writes the pipe, and only the signal ends the wait for more.
    def write_then_interrupt():
        with open("pipe", "w") as pipe:
            print("ten bytes", file=pipe, flush=True)
            if learned.wait(30):
                os.kill(os.getpid(), signal.SIGINT)
                stopped.wait(30)

    os.mkfifo("pipe")
    learned, stopped = threading.Event(), threading.Event()
    writer = threading.Thread(target=write_then_interrupt, daemon=True)
    writer.start()
    call = model.evaluate if job == "evaluate" else lambda *a, **k: catena.train("new", *a, **k)
    with pytest.raises(KeyboardInterrupt):
        call("pipe", progress=lambda done, total: done == 10 and learned.set())
    assert writer.is_alive()
    stopped.set()
    writer.join()


def test_ctrl_c_stops_endless_texts_at_a_checkpoint():
    def progress(done, total):
        if done > 0:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        catena.train("model", texts=itertools.cycle(sentences(9, 6)), progress=progress)
    assert catena.Model("model").inspect()["episodes"] > 0
    assert tool("catstore", "verify", "model")[0]["ok"]


def test_a_process_exits_cleanly_while_daemon_threads_work(model):
    script = f"""import catena, itertools, sys, threading, time
model, lines = catena.Model({model.path!r}), itertools.repeat("I am very gl")
for job in (lambda: model.complete_many(lines), lambda: model.evaluate(texts=lines),
            lambda: catena.train("new", texts=lines)):
    threading.Thread(target=job, daemon=True).start()
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.kept = SlowToGo()
time.sleep(0.1)"""
    run(sys.executable, "-Bc", script, env={"PYTHONPATH": BUILD / "python"})
