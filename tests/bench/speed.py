"""Every tool and verb as a whole process, beside its peers."""
import json
import shutil

import texts
from harness import ask, bytes_in, output, print_table, remove, seconds


def as_tokens(text):
    """A token for each byte, so that lmplz counts what Catena counts."""
    names = [b"%02x " % byte if byte != 10 else b"\n" for byte in range(256)]
    return texts.save("bytes.txt", b"".join(map(names.__getitem__, text)))


def lmplz(source):
    return seconds("lmplz", "-o", 5, "-S", "4G", "--discount_fallback", "--skip_symbols",
                   "--arpa=lm.arpa", stdin=source)


def cattrain(model, split, *options):
    return seconds("cattrain", model, split.train, *options, makes=model)


def paper_learners(split, passes):
    """The seconds of each program that learns as the paper does. Leaves the model `paper`."""
    compose = f"bound:{split.bound}"
    times = {"cattrain --preset paper": cattrain("paper", split, "--preset=paper", "--compose",
                                                 compose, "--passes", passes),
             "plain learner": seconds("plain_train", split.train, compose, passes)}
    if shutil.which("yardstick"):
        times["yardstick"] = seconds("yardstick", split.train, texts.save("nothing", b"."),
                                     split.bound, passes)
    return times


def training(split):
    """Megabytes a second. Leaves the models `paper` and `m`."""
    size = split.train.stat().st_size / 1e6
    rates = {name: size / took for name, took in paper_learners(split, 1).items()}
    rates["cattrain, one thread"] = size / cattrain("m", split, "--threads=1")
    rates["cattrain, two threads"] = size / cattrain("m", split, "--threads=2")
    if shutil.which("lmplz"):
        rates["lmplz -o 5, bytes"] = size / lmplz(as_tokens(split.train.read_bytes()))
        rates["lmplz -o 5, words"] = size / lmplz(split.train)
    rates["paper preset, bytes an edge"] = bytes_in("paper") / ask("catinspect", "paper")["edges"]
    return rates


def reading(split):
    """Megabytes a second, of held-out text but for segmenting."""
    start = texts.save("start.txt", split.test.read_bytes()[:200000])
    sample = texts.save("sample.txt", split.train.read_bytes()[:10**6])
    output("spm_train", f"--input={sample}", "--model_prefix=pieces", "--vocab_size=8000",
           "--hard_vocab_limit=false", "--minloglevel=2")
    jobs = {
        "cateval, paper preset": (split.test, "cateval", "paper", "--threads=1"),
        "cateval, one thread": (start, "cateval", "m", "--threads=1"),
        "cateval, two threads": (start, "cateval", "m", "--threads=2"),
        "catpredict segment": (split.train, "catpredict", "segment", "m"),
        "spm_encode, unigram": (split.train, "spm_encode", "--model=pieces.model"),
        "catpredict score, one thread": (split.test, "catpredict", "score", "m", "--threads=1"),
        "catpredict score, two threads": (split.test, "catpredict", "score", "m", "--threads=2"),
        "PPMd order 6": (split.test, "7z", "a", "-m0=PPMd:o=6:mem=1g", "a.7z")}
    return {name: text.stat().st_size / 1e6 / seconds(*command, text, makes="a.7z")
            for name, (text, *command) in jobs.items()}


def verbs(split):
    """Seconds, on the default model."""
    lines = [line for line in split.test.read_text(errors="replace").splitlines() if line][:1000]
    prefixes = texts.save("prefixes", "\n".join(line[:20] for line in lines).encode())
    gaps = texts.save("gaps", "\n".join(json.dumps({"left": line[:20], "right": line[24:]})
                                        for line in lines).encode())
    times = {
        "catinspect TEXT": seconds("catinspect", "m", "the "),
        "catinspect --search": seconds("catinspect", "m", "--search=the"),
        "catpredict complete, 1,000": seconds("catpredict", "complete", "m", stdin=prefixes),
        "catpredict fill, 1,000": seconds("catpredict", "fill", "m", stdin=gaps),
        "catexport": seconds("catexport", "m", "-o", "export", makes="export"),
        "catstore import": seconds("catstore", "import", "out", "export", makes="out"),
        "catstore verify": seconds("catstore", "verify", "m"),
        "catstore copy": seconds("catstore", "copy", "m", "out", makes="out"),
        "catstore compact": seconds("catstore", "compact", "out"),
        "catstore forget": seconds("catstore", "forget", "out", "hunter2-s3cret")}
    remove("out")
    return times


def table(splits):
    names, columns = [], []
    for split in splits:
        names.append(f"{split.name}, {split.train.stat().st_size / 1e6:.3g} MB")
        columns.append([measure(split) for measure in (training, reading, verbs)])
    for index, title in enumerate(["Training, MB/s", "Reading, MB/s", "Other verbs, seconds"]):
        print_table(title, ["", *names],
                    [[row, *(f"{column[index][row]:.3g}" for column in columns)]
                     for row in columns[0][index]])


def speed(data):
    def splits():
        austen = texts.austen(data)
        yield texts.spread_split("Austen", austen.train.read_bytes(), 120000, 20000)
        yield from (austen, texts.reuters(data))
        yield texts.spread_split("Japanese", texts.japanese(), 11 * 10**6, 10**6)
    table(splits())


def passes(data):
    columns = {split.name: paper_learners(split, 3)
               for split in (texts.austen(data), texts.reuters(data))}
    print_table("Three passes, seconds", ["", *columns],
                [[row, *(times[row] for times in columns.values())] for row in columns["Austen"]])


def speed_large(data):
    size = 66 * 10**6
    table([texts.spread_split("Code", texts.linux("arch", size), size, size // 11)])
