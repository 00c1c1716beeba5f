"""The byte counts: their size, and the CPU time of each job that uses them."""
import shutil
from pathlib import Path

import texts
from harness import measure, output, print_table, remove


def cpu_seconds(*command: object, makes: str | None = None) -> float:
    """The least of up to three runs, or as many as start within four seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 4:
        if makes:
            remove(makes)
        usage = measure(*command).usage
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def kenlm_scoring(split: texts.Split) -> float:
    """As corpus filters do: 8,000 pieces, and a model of order 5 over those."""
    sample = texts.save("sample.txt", split.train.read_bytes()[:3 * 10**6])
    output("spm_train", f"--input={sample}", "--model_prefix=pieces", "--vocab_size=8000",
           "--hard_vocab_limit=false", "--minloglevel=2")
    encode = "spm_encode --model=pieces.model"
    output("sh", "-c", f"exec 2>/dev/null; {encode} {split.train} | lmplz -o 5 -S 2G "
           "--discount_fallback --skip_symbols > lm.arpa && build_binary lm.arpa lm.bin")
    return cpu_seconds("sh", "-c", f"{encode} {split.test} | query -v sentence lm.bin 2>/dev/null")


def figures(split: texts.Split) -> dict[str, float]:
    learned, held_out = (path.stat().st_size / 1e6 for path in (split.train, split.test))
    one = ("--threads=1", "--quiet")
    found = {
        "Counting alone, MB/s": learned / cpu_seconds("count_bytes", split.train),
        "`cattrain`, MB/s": learned / cpu_seconds("cattrain", "m", split.train, *one, makes="m"),
        "`score`, MB/s": held_out / cpu_seconds("catpredict", "score", "m", split.test, *one)}
    if shutil.which("query"):
        found["SentencePiece into KenLM, MB/s"] = held_out / kenlm_scoring(split)
    names = ("counts", "contexts", "line-starts", "successors")
    found["The counts on disk, MB"] = sum(
        file.stat().st_size for file in Path("m").iterdir() if file.name.startswith(names)) / 1e6
    for name, makes, *command in [
            ("catinspect TEXT", None, "catinspect", "m", "the "),
            ("export", "export", "catexport", "m", "-o", "export"),
            ("import", "out", "catstore", "import", "out", "export"),
            ("verify", None, "catstore", "verify", "m"),
            ("compact", None, "catstore", "compact", "m"),
            ("forget", None, "catstore", "forget", "m", "hunter2-s3cret")]:
        found[f"`{name}`, seconds"] = cpu_seconds(*command, "--quiet", makes=makes)
    return found


def counts(data: Path) -> None:
    size = 66 * 10**6
    makers = [lambda: texts.austen(data), lambda: texts.reuters(data),
              lambda: texts.spread_split("Japanese", texts.japanese(), 11 * 10**6, 10**6),
              lambda: texts.spread_split("Code", texts.linux("arch", size), size, size // 11)]
    columns = {split.name: figures(split) for split in (make() for make in makers)}
    print_table("The byte counts, in CPU time on one thread", ["", *columns],
                [[row, *(f"{column[row]:.3g}" for column in columns.values())]
                 for row in columns["Austen"]])
