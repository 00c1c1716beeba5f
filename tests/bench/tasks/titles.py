"""Short texts in eight classes: accuracy against a linear peer, and calibration."""
from collections import defaultdict

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from bench import Bench
from corpora import Article, largest_topics, modapte
from harness import ask_each, judge, print_table

SIZES = (5, 20, 100)  # rows a class
TEST_ROWS = 100  # a class, as far as it has them


def calibration_error(probabilities: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error of the top label, in ten bins of equal width."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - right)).sum() / len(right))


def titles_by_topic(articles: list[Article], topics: list[str]) -> list[list[str]]:
    return [[each.title for each in articles if each.topics == {topic} and each.title]
            for topic in topics]


def titles(bench: Bench) -> None:
    train, test = modapte(bench.options.data, bench.options.validation)
    topics = largest_topics([each for each in train if len(each.topics) == 1], 8)
    pool, held = titles_by_topic(train, topics), titles_by_topic(test, topics)
    scores = defaultdict(list)
    for seed in bench.seeds:
        random = np.random.default_rng(seed)

        def draw(groups: list[list[str]], count: int) -> list[tuple[str, str]]:
            return [(topic, str(title)) for topic, group in zip(topics, groups)
                    for title in random.permutation(group)[:count]]

        truth, texts = zip(*draw(held, TEST_ROWS))
        (bench / "test").write_text("".join(f"__label__? {text}\n" for text in texts))
        for size in SIZES:
            rows = draw(pool, size)
            (bench / "rows").write_text("".join(f"__label__{row[0]} {row[1]}\n" for row in rows))
            model = bench.fresh("model")
            bench.learn(model, "topic", bench / "rows")
            answers = ask_each("cattask", "predict", model, "topic", bench / "test")
            right = np.array([each["label"] for each in answers]) == truth
            scores["cattask", size].append(right.mean())
            scores["calibration error", size].append(
                calibration_error(np.array([each["probability"] for each in answers]), right))
            peer = make_pipeline(
                TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
                LogisticRegression(C=10, max_iter=1000))
            peer.fit([row[1] for row in rows], [row[0] for row in rows])
            scores["logistic regression", size].append(peer.score(texts, truth))
    mean = {key: np.mean(values) for key, values in scores.items()}
    print_table("Reuters titles", ["", *(f"{size} rows a class" for size in SIZES)], [
        [name, *(f"{mean[name, size]:.3f}" for size in SIZES)]
        for name in ("cattask", "logistic regression", "calibration error")])
    lead = min(mean["cattask", size] - mean["logistic regression", size] for size in SIZES[:2])
    judge("no worse than logistic regression at 5 and 20 rows", f"{lead:+.3f}", lead >= 0)
    worst = max(mean["calibration error", size] for size in SIZES[1:])
    judge("calibration error under 0.05 from 20 rows", f"{worst:.3f}", worst < 0.05)
