"""Prints the seconds that scikit-learn-intelex takes to learn and to predict the shirt task, on one
core and with the rows already in memory."""
import os
import time

from corpora import SHIRT, fashion


def main():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    from sklearnex.svm import SVC  # counts the cores as it loads

    train, test = (images.part(slice(10000)) for images in fashion())
    rows, test_rows = (images.pixels.astype("float32") / 255 for images in (train, test))
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        machine = SVC(C=10, gamma=0.01).fit(rows, train.classes == SHIRT)
        learned = time.perf_counter()
        machine.predict(test_rows)
        runs.append((learned - start, time.perf_counter() - learned))
    print(*map(min, zip(*runs)))


if __name__ == "__main__":
    main()
