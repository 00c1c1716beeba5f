"""cattask beside libsvm, scikit-learn-intelex, fastText and liblinear."""
import re
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer

from corpora import SHIRT, fashion, largest_topics, modapte, write_articles
from harness import judge, measure, output, print_table

# cattask's options, libsvm's, and whether to learn all ten classes.
CASES = [
    ("--kernel rbf --cost 10 --gamma 0.01", "-c 10 -g 0.01", False),
    ("--kernel rbf --cost 1 --gamma 0.001", "-c 1 -g 0.001", False),
    ("--kernel linear --cost 0.1", "-t 0 -c 0.1", False),
    ("--kernel rbf --cost 10 --gamma 0.01", "-c 10 -g 0.01", True),
]


def agreement(bench):
    train, test = fashion(bench.options.validation)
    worst, same, total = 0, 0, 0
    for seed in bench.seeds:
        random = np.random.default_rng(seed)
        ours, theirs, all_classes = CASES[seed % len(CASES)]
        files = []
        for images, name in (train, "train"), (test, "test"):
            rows = random.permutation(len(images.classes))[:1500]
            files.append(images.write(bench / name, rows, images.classes[rows]) if all_classes
                         else images.write_against_rest(bench / name, rows, seed % 10))
        log = output("svm-train", *theirs.split(), files[0], bench / "libsvm").decode()
        objective = sum(map(float, re.findall(r"obj = (\S+),", log)))
        output("svm-predict", files[1], bench / "libsvm", bench / "labels")
        model = bench.fresh("model")
        learned = bench.learn(model, "task", files[0], "--transfer", "none", *ours.split())
        labels = output("cattask", "predict", model, "task", files[1]).decode().split()
        worst = max(worst, abs(learned["objective"] / objective - 1))
        same += np.sum(np.array(labels) == (bench / "labels").read_text().split())
        total += len(labels)
    judge("objective within 1e-5 of libsvm's", f"{worst:.1e} at worst", worst <= 1e-5)
    judge("99.9% of labels as libsvm's", f"{same} of {total}", same >= 0.999 * total)


def speed(bench):
    train, test = (images.write_against_rest(bench / name, np.arange(10000), SHIRT)
                   for images, name in zip(fashion(), ("train", "test")))
    ours = np.min([(measure("cattask", "learn", bench.fresh("model"), "shirt", train,
                            "--transfer", "none", "--cost", 10, "--gamma", 0.01).seconds,
                    measure("cattask", "predict", bench / "model", "shirt", test).seconds)
                   for _ in range(3)], axis=0)
    libsvm = np.array([
        measure("svm-train", "-q", "-c", 10, "-g", 0.01, train, bench / "libsvm").seconds,
        measure("svm-predict", test, bench / "libsvm", bench / "labels").seconds])
    times = {"cattask": ours, "libsvm": libsvm}
    if bench.options.intelex:
        printed = output(bench.options.intelex, "-B", Path(__file__).with_name("intelex.py"))
        times["scikit-learn-intelex, in memory"] = np.array(printed.decode().split(), float)
    print_table("Shirt against the rest, in seconds", ["", "learn", "predict"],
                [[name, *(f"{each:.2f} ({each / our:.1f}×)" for each, our in zip(pair, ours))]
                 for name, pair in times.items()])
    for job, ratio, target in zip(("learns", "predicts"), libsvm / ours, (15, 40)):
        judge(f"{job} {target}× as fast as libsvm", f"{ratio:.1f}×", ratio >= target)


def text(bench):
    train, test = modapte(bench.options.data, bench.options.validation)
    plain = bench / "articles.txt"
    plain.write_text("".join(article.text + "\n" for article in train))
    models = {"cattask, with a vocabulary": bench.fresh("trained"),
              "cattask, with none": bench.fresh("empty")}
    output("cattrain", bench / "trained", plain, "--quiet")
    vectorizer = TfidfVectorizer(sublinear_tf=True).fit(article.text for article in train)
    vectors = [vectorizer.transform(article.text for article in part) for part in (train, test)]

    counts = {}  # for each classifier and topic: twice the hits, and the articles on either side
    for topic in largest_topics(train, 10):
        rows = write_articles(bench / "train", train, topic)
        held = write_articles(bench / "test", test, topic)
        answers = {}
        for name, model in models.items():
            bench.learn(model, topic, rows)
            answers[name] = output("cattask", "predict", model, topic, held).decode()
        for matrix, part, name in zip(vectors, (train, test), ("train.svm", "test.svm")):
            labels = [topic in article.topics for article in part]
            dump_svmlight_file(matrix, labels, str(bench / name), zero_based=False)
        output("liblinear-train", "-q", bench / "train.svm", bench / "linear")
        output("liblinear-predict", bench / "test.svm", bench / "linear", bench / "labels")
        answers["tf-idf and liblinear"] = (bench / "labels").read_text()
        # Its defaults of 5 epochs at rate 0.1 hardly learn the smaller topics.
        output("fasttext", "supervised", "-input", rows, "-output", bench / "fast", "-dim", 20,
               "-epoch", 25, "-lr", 1, "-thread", 1, "-verbose", 0)
        answers["fastText"] = output("fasttext", "predict", bench / "fast.bin", held).decode()

        truth = np.array([topic in article.topics for article in test])
        for name, labels in answers.items():
            said = np.isin(labels.split(), ["yes", "__label__yes", "1"])
            counts.setdefault(name, []).append((2 * sum(said & truth), sum(said) + sum(truth)))

    scores = {}
    for name, pairs in counts.items():
        hits, sizes = np.transpose(pairs)
        scores[name] = np.array([hits.sum() / sizes.sum(), np.mean(hits / sizes)])
    print_table("ModApte, ten largest topics", ["", "micro F1", "macro F1"],
                [[name, *(f"{each:.3f}" for each in pair)] for name, pair in scores.items()])
    best_peer = np.max([scores[name] for name in scores if name not in models], axis=0)
    margin = min(np.min(scores[name] - best_peer) for name in models)
    judge("F1 at least that of fastText and liblinear", f"{margin:+.3f} at worst", margin >= 0)
