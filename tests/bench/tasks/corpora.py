"""Fashion-MNIST and the ModApte split of Reuters-21578, and the files the tools read."""
import gzip
import html
import re
import subprocess
from collections import Counter, namedtuple
from itertools import combinations
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist")
SHIRT = 6
PAIRS = list(combinations(range(10), 2))
Article = namedtuple("Article", "topics text title")


def fashion(validation=False):
    """The training and the test images."""
    def read(part):
        def bytes_of(name, header):
            packed = (FASHION / f"{part}-{name}-ubyte.gz").read_bytes()
            return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header)
        return Images(bytes_of("images-idx3", 16).reshape(-1, 784), bytes_of("labels-idx1", 8))
    train = read("train")
    if validation:
        return train.part(slice(50000)), train.part(slice(50000, None))
    return train, read("t10k")


class Images:
    VALUES = np.array([f"{value / 255:.6g}" for value in range(256)], object)
    INDICES = np.array([f" {column + 1}:" for column in range(784)], object)

    def __init__(self, pixels, classes):
        self.pixels = pixels
        self.classes = classes
        self.lines = {}

    def part(self, rows):
        return Images(self.pixels[rows], self.classes[rows])

    def shuffled_classes(self, random):
        """The rows of each class, in random order."""
        return [random.permutation(np.flatnonzero(self.classes == each)) for each in range(10)]

    def write(self, path, rows, labels):
        """A LIBSVM file of pixels / 255."""
        with open(path, "w") as out:
            for row, label in zip(rows, labels):
                if row not in self.lines:
                    lit = self.pixels[row].nonzero()[0]
                    values = self.VALUES[self.pixels[row, lit]]
                    self.lines[row] = "".join(self.INDICES[lit] + values)
                out.write(f"{label}{self.lines[row]}\n")
        return path

    def write_against_rest(self, path, rows, positive):
        return self.write(path, rows, np.where(self.classes[rows] == positive, 1, -1))


def modapte(data, validation=False):
    """The 9,603 training and 3,299 test articles. Texts are in lower case with punctuation set
    apart, and titles as they were written."""
    archive = Path(data) / "reuters21578/sgml.tar.zst"
    sgml = subprocess.check_output(["tar", "--zstd", "-xOf", archive]).decode("latin-1")
    parts = {"TRAIN": [], "TEST": []}
    pattern = r'<REUTERS TOPICS="YES" LEWISSPLIT="(TRAIN|TEST)"(.*?)</REUTERS>'
    for part, article in re.findall(pattern, sgml, re.S):
        topics = re.findall("<D>(.*?)</D>", re.search("<TOPICS>(.*?)</TOPICS>", article)[1])
        text = re.search("<TEXT.*?>(.*)</TEXT>", article, re.S)[1]
        text = html.unescape(re.sub("<DATELINE>.*?</DATELINE>|<.*?>", " ", text, flags=re.S))
        title = html.unescape("".join(re.findall("<TITLE>(.*?)</TITLE>", article, re.S)))
        parts[part].append(Article(set(topics), " ".join(re.findall(r"\w+|[!-~]", text.lower())),
                                   " ".join(title.split())))
    if validation:
        return parts["TRAIN"][:7000], parts["TRAIN"][7000:]
    return parts["TRAIN"], parts["TEST"]


def largest_topics(articles, count):
    sizes = Counter(topic for article in articles for topic in sorted(article.topics))
    return [topic for topic, _ in sizes.most_common(count)]


def write_articles(path, articles, topic):
    """fastText lines, labelled yes or no."""
    with open(path, "w") as out:
        for article in articles:
            out.write(f"__label__{'yes' if topic in article.topics else 'no'} {article.text}\n")
    return path
