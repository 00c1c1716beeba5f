import pickle
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import tool
from sklearn.base import clone, is_classifier
from sklearn.datasets import dump_svmlight_file, load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import catena
from catena import Classifier

X, Y = load_iris(return_X_y=True)
TEXTS = [f"{topic} {verb} {when}" for topic in ("wheat crop", "crude oil")
         for verb in ("rose", "fell", "held", "slid") for when in ("today", "in May", "again")]
TOPICS = ["grain"] * 12 + ["energy"] * 12


def labels_by_tool(*arguments, input=""):
    return [row["label"] for row in tool("cattask", "predict", *arguments, input=input)]


def test_arrays_learn_what_cattask_learns():
    dump_svmlight_file(X, Y, "iris.svm", zero_based=False)
    learned, = tool("cattask", "learn", "model", "iris", "iris.svm", "--cost=3", "--kernel=linear")
    classifier = Classifier(task="iris", cost=3, kernel="linear").fit(X, Y)
    assert classifier.summary_ == learned
    answers = tool("cattask", "predict", "model", "iris", "iris.svm")
    assert classifier.predict(X).tolist() == [int(row["label"]) for row in answers]
    assert classifier.decision_function(X).max(1).tolist() == [row["score"] for row in answers]
    probabilities = classifier.predict_proba(X)
    assert probabilities.max(1).tolist() == [row["probability"] for row in answers]
    assert np.allclose(probabilities.sum(1), 1)
    assert Classifier.load("model", "iris").score(X, Y) == classifier.score(X, Y) > 0.9
    assert classifier.predict(np.tile(X, (60, 1))).tolist() == classifier.predict(X).tolist() * 60


def test_missing_values_are_learned_and_predicted():
    holed = X.copy()
    holed[::7, 2] = np.nan
    for rows in holed, pd.DataFrame(holed, columns=list("abcd")).astype("Float64"):
        classifier = Classifier().fit(rows, Y)
        assert classifier.n_missing_ == 22
        assert classifier.score(rows, Y) > 0.9


def test_a_frame_may_mix_texts_names_and_numbers():
    late, large, card = np.random.default_rng(1).integers(2, size=(3, 400))
    frame = pd.DataFrame({
        "text": [f"order {i} came {'late' if each else 'early'}" for i, each in enumerate(late)],
        "amount": np.where(np.arange(400) % 50, 5000.0 * large, np.nan),
        "zip": np.where(card, "02139", "10115")})
    frame.loc[3, "text"] = None
    labels = np.where(late + large + card >= 2, "check", "pass")
    classifier = Classifier(task="orders").fit(frame[:300], labels[:300])
    assert classifier.score(frame[300:], labels[300:]) > 0.95
    classifier.save("m")
    reordered = frame[["zip", "amount", "text"]]
    assert (Classifier.load("m", "orders").predict(reordered) == classifier.predict(frame)).all()


def test_frames_and_texts_are_saved_for_cattask():
    frame = pd.DataFrame(X, columns=list("abcd"))
    frame.to_csv("iris.csv", index=False)
    classifier = Classifier(task="iris").fit(frame, Y.astype(str))
    classifier.save("model")
    assert labels_by_tool("model", "iris", "iris.csv") == classifier.predict(X).tolist()
    assert classifier.predict(frame[list("dcba")]).tolist() == classifier.predict(X).tolist()

    classifier = Classifier("model", "topic").fit(pd.Series(TEXTS), TOPICS)
    classifier.save()
    assert labels_by_tool("model", "topic", input="oil\nwheat\n") == ["energy", "grain"]
    assert classifier.explain(["oil"]) == tool("cattask", "predict", "model", "topic", "--explain",
                                               input="oil\n")
    with pytest.raises(catena.Error, match="already"):
        classifier.save()
    classifier.save(replace=True)


def test_it_borrows_from_other_tasks_only_and_survives_pickling():
    Classifier(task="iris").fit(X, Y).save("model")
    few = X[::10], Y[::10] == 1
    assert Classifier("model", "iris").fit(*few).summary_["sources"] == []
    assert Classifier("model", sources=[]).fit(*few).summary_["sources"] == []
    classifier = Classifier("model", "versicolor").fit(*few)
    assert classifier.summary_["sources"][0]["task"] == "iris"
    classifier.save()
    for each in classifier, Classifier.load("model", "versicolor"):
        copy = pickle.loads(pickle.dumps(each))
        assert (copy.decision_function(X) == classifier.decision_function(X)).all()
        assert copy.partial_fit(X[1:9], [False] * 8).summary_["rows"] == 23


def test_added_rows_may_bring_a_class_and_labels_keep_their_type():
    classifier = Classifier().partial_fit(X[:49:-1], Y[:49:-1] * 0.5)
    classifier.partial_fit(X[:50], Y[:50] * 0.5)
    assert classifier.classes_.tolist() == [0, 0.5, 1]
    assert classifier.predict(X[[0, 60, 120]]).tolist() == [0, 0.5, 1]
    assert classifier.decision_function(X[[0, 60, 120]]).argmax(1).tolist() == [0, 1, 2]


def test_it_works_in_scikit_learn():
    classifier = Classifier(cost=2, sources=[])
    assert is_classifier(classifier)
    assert repr(clone(classifier.fit(X, Y))) == "Classifier(cost=2, sources=[])"
    assert cross_val_score(make_pipeline(StandardScaler(), Classifier()), X, Y).mean() > 0.9
    for each in Classifier(), make_pipeline(TfidfVectorizer(), Classifier()):
        assert cross_val_score(each, TEXTS, TOPICS, cv=3, scoring="roc_auc").mean() == 1
    search = GridSearchCV(Classifier(kernel="rbf"), {"gamma": [1e6, 0.5]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"gamma": 0.5} and search.n_features_in_ == 4


@pytest.mark.parametrize("call, message", [
    (lambda: Classifier().predict(X), "call fit"),
    (lambda: Classifier().fit(X, Y[1:]), "150 rows, but y has 149"),
    (lambda: Classifier().fit(X[:9], Y[:9]), "two classes"),
    (lambda: Classifier().fit([], []), "two classes"),
    (lambda: Classifier().fit([[1, 2], [3, np.inf]], [0, 1]), r"X\[1, 1\].*finite"),
    (lambda: Classifier().fit([[1], [2]], [0, np.nan]), "missing label"),
    (lambda: Classifier().fit([[1], [2], [3]], ["1", "1.0", "2"]), "spellings"),
    (lambda: Classifier().fit([1, 2], [0, 1]), "shape"),
    (lambda: Classifier(kernel="poly").fit(X, Y), "linear, rbf"),
    (lambda: Classifier(cost=-1).fit(X, Y), "cost"),
    (lambda: Classifier(cost="high").fit(X, Y), "cost cannot be 'high'"),
    (lambda: Classifier("missing").fit(X, Y), "missing"),
    (lambda: Classifier().fit(X, Y).predict(X[:, 1:]), "3 columns"),
    (lambda: Classifier().fit(X, Y).predict(TEXTS), "has text"),
    (lambda: Classifier().fit(TEXTS, TOPICS).predict("oil"), "one text"),
    (lambda: Classifier().fit(X, Y).save("model"), "a name"),
])
def test_failures_name_their_cause_and_leave_nothing(call, message):
    with pytest.raises(catena.Error, match=message):
        call()
    assert not any(Path().iterdir())


def test_a_signal_stops_the_solver():
    random = np.random.default_rng(1)
    classifier = Classifier(cost=1e6, gamma=1)  # minutes of work on noise
    rows, labels = random.random((8000, 3)), random.integers(3, size=8000)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        classifier.fit(rows, labels)
    signal.signal(signal.SIGVTALRM, before)
