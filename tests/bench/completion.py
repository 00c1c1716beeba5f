"""Keys saved by completion, beside presage, and how long a query takes."""
import random
import re
import subprocess
import time

import texts
from harness import ask, judge, output, print_table, remove, train

# A trigram model that does not learn while it is tested. Catena favours recent words, so presage
# is also tried with its own predictor for those.
PRESAGE = """<Presage>
<PredictorRegistry>
<PREDICTORS>DefaultSmoothedNgramPredictor {}</PREDICTORS></PredictorRegistry>
<ContextTracker><ONLINE_LEARNING>no</ONLINE_LEARNING></ContextTracker>
<Selector><SUGGESTIONS>{}</SUGGESTIONS></Selector>
<Predictors><DefaultSmoothedNgramPredictor><DBFILENAME>presage.db</DBFILENAME>
</DefaultSmoothedNgramPredictor></Predictors>
</Presage>"""


def words_of(name, text):
    """The text as presage's measure sees it: in lower case, with no punctuation."""
    return texts.save(name, b" ".join(re.findall(b"[a-z0-9]+", text.lower())) + b" ")


def presage_saves(test, suggestions, other_predictor):
    texts.save("presage.xml", PRESAGE.format(other_predictor, suggestions).encode())
    report = output("presage_simulator", "--quiet", "--config=presage.xml", test).decode()
    return float(re.search(r"KSR\s*:\s*([\d.]+)", report)[1]) / 100


def catena_saves(model, test, suggestions):
    return ask("cateval", model, test, "--keys-every=1", "--top", suggestions)["keystrokes_saved"]


def milliseconds(model, test):
    """The median and the 99th percentile of a query's round trip through an open pipe."""
    lines = [line for line in test.read_bytes().splitlines() if line]
    chance = random.Random(1)
    times = []
    with subprocess.Popen(["catpredict", "complete", model, "--json", "--top=6"], bufsize=0,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tool:
        for line in chance.choices(lines, k=10000):
            start = time.perf_counter()
            tool.stdin.write(line[:chance.randrange(len(line))] + b"\n")
            while not tool.stdout.read(65536).endswith(b"\n"):
                pass
            times.append(1000 * (time.perf_counter() - start))
    times.sort()
    return times[len(times) // 2], times[len(times) * 99 // 100]


def commands(data):
    """The file is sorted in places, so a tenth is drawn at random."""
    lines = (data / "commands/bash.txt").read_bytes().splitlines(True)
    random.Random(1).shuffle(lines)
    tenth = len(lines) // 10
    return texts.Split("Commands", texts.save("commands.txt", b"".join(lines[tenth:])),
                       texts.save("commands.test", b"".join(lines[:tenth])))


def keys(data):
    rows = []
    for split in (texts.austen(data), commands(data)):
        start = texts.save("start.txt", split.test.read_bytes()[:20000])
        learned = words_of("words.train", split.train.read_bytes())
        typed = words_of("words.test", start.read_bytes())
        remove("presage.db")
        for length in (1, 2, 3):
            output("text2ngram", "-n", length, "-a", "-f", "sqlite", "-o", "presage.db", learned)
        train("words", learned)
        train("m", split.train)
        for top in (1, 6):
            ours = catena_saves("words", typed, top)
            theirs = [presage_saves(typed, top, other) for other in ("", "DefaultRecencyPredictor")]
            rows.append([split.name, top, ours, *theirs, catena_saves("m", start, top)])
            judge(f"{split.name}, {top} on offer, more keys saved than presage",
                  f"{ours:.3f} against {max(theirs):.3f}", ours > max(theirs))
    print_table("Share of keys saved", ["", "suggestions", "Catena", "presage",
                                        "presage with recency", "Catena, text as it is"], rows)


def latency(data):
    for split in (texts.austen(data), texts.reuters(data), commands(data)):
        median, slow = milliseconds(train("m", split.train), split.test)
        judge(f"{split.name}, 99% of completions in under 1 ms",
              f"{slow:.2f} ms, and half in {median:.2f}", slow < 1)
