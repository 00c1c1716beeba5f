"""How well the models predict held-out text."""
import json
import os
import random
import re

import texts
from harness import ask, ask_each, judge, output, print_table, remove, train


def paper(data):
    rows = []
    for split, least in [(texts.austen(data), 0.92), (texts.reuters(data), 1.35)]:
        scores = [ask("cateval", train("m", split.train, "--preset=paper", "--passes=3", method),
                      split.test)["matching"]
                  for method in (f"--compose=bound:{split.bound}", "--compose=none")]
        rows.append([split.name, split.bound, *scores])
        judge(f"{split.name}, matching at least {least}", scores[0], scores[0] >= least)
        judge(f"{split.name}, 0.3 to 0.45 without composing", scores[1], 0.3 <= scores[1] <= 0.45)
    print_table("The paper's learner, three passes", ["", "bound", "matching", "no composition"],
                rows)


def words_restored(model, test):
    """How often the first of fill's answers is a hidden word, and how often one of five is."""
    text = test.read_text(errors="replace")
    words = random.Random(1).sample(list(re.finditer(r"(?<=\s)[A-Za-z]+(?![\w'])", text)), 5000)
    queries = [json.dumps({"left": text[max(word.start() - 200, 0):word.start()],
                           "right": text[word.end():word.end() + 200]}) for word in words]
    answers = ask_each("catpredict", "fill", model, stdin="\n".join(queries).encode())
    return [sum(word[0] in [candidate["text"] for candidate in answer["candidates"][:top]]
                for word, answer in zip(words, answers)) / len(words) for top in (1, 5)]


def ppmd_bits(split):
    sizes = []
    for text in (split.train.read_bytes(), split.train.read_bytes() + split.test.read_bytes()):
        output("7z", "a", "-m0=PPMd:o=8:mem=1g", remove("a.7z"), texts.save("ppmd.txt", text))
        sizes.append(os.path.getsize("a.7z"))
    return 8 * (sizes[1] - sizes[0]) / split.test.stat().st_size


def default(data):
    columns = {}
    for split, targets in [(texts.austen(data), (2.10, 1.77, 1.66)),
                           (texts.reuters(data), (2.75, 1.51, 1.47))]:
        frozen = ask("cateval", train("m", split.train), split.test)
        adapting = ask("cateval", "m", split.test, "--adapt")
        phrases = ask("cateval", train("p", split.train, "--compose=phrases"), split.test)
        plain = train("s", split.train, "--preset=paper", f"--compose=bound:{split.bound}")
        columns[split.name] = [
            frozen["matching"], frozen["coverage"], frozen["bits_per_byte"], adapting["matching"],
            adapting["bits_per_byte"], ppmd_bits(split), *words_restored("m", split.test),
            words_restored(plain, split.test)[0], phrases["matching"], phrases["coverage"],
            words_restored("p", split.test)[0]]
        for name, value, least in [("matching", frozen["matching"], targets[0]),
                                   ("coverage", frozen["coverage"], 0.55)]:
            judge(f"{split.name}, {name} at least {least}", value, value >= least)
        for name, result, most in zip(("frozen", "adapting"), (frozen, adapting), targets[1:]):
            bits = result["bits_per_byte"]
            judge(f"{split.name}, {name}, at most {most} bits per byte", bits, bits <= most)
    names = ["matching", "coverage", "bits per byte", "matching, adapting",
             "bits per byte, adapting", "PPMd order 8, adapting", "words restored",
             "words among five answers", "words restored, paper preset", "phrases: matching",
             "phrases: coverage", "phrases: words restored"]
    print_table("The default preset, one pass", ["", *columns], zip(names, *columns.values()))


def novelty(data):
    """The log's first field is its label, and "-" is normal. Only normal lines are learned."""
    lines = [line.split(b" ", 1) for line in (data / "logs/BGL_2k.log").read_bytes().splitlines()]
    half = len(lines) // 2
    for name, learned, scored, least in [("first half to second", lines[:half], lines[half:], 0.95),
                                         ("odd lines to even", lines[::2], lines[1::2], 0.97)]:
        normal = b"".join(text + b"\n" for label, text in learned if label == b"-")
        answers = ask_each("catpredict", "score", train("m", texts.save("normal.log", normal)),
                           stdin=b"\n".join(text for _, text in scored))
        usual, alerts = ([answer["novelty"] for (label, _), answer in zip(scored, answers)
                          if (label == b"-") == wanted] for wanted in (True, False))
        area = sum((a > u) + (a == u) / 2 for a in alerts for u in usual) / len(alerts) / len(usual)
        judge(f"BGL, {name}, AUC at least {least}", f"{area:.3f}", area >= least)
