"""How much automatic transfer cuts the balanced error of tasks that have few rows."""
from collections import defaultdict

import numpy as np

from corpora import PAIRS, Images, fashion, largest_topics, modapte, write_articles
from harness import judge, print_table

SIZES = (10, 50, 200)
SETTINGS = ("--cost", 10, "--gamma", 0.01)
SOURCE_ROWS = 300  # of each class


def sizes_for(target, seed):
    """Every target is learned from 10 rows, and a different fifth with each seed from more."""
    return SIZES if (target + seed) % 5 == 0 else SIZES[:1]


def write_pair(images, path, first, second):
    return images.write(path, np.r_[first, second], [1] * len(first) + [-1] * len(second))


def learn_pairs(bench, name, images, classes, pairs=PAIRS, random_labels=None):
    """A new model with a source for each pair of classes, named as 3-7."""
    model = bench.fresh(name)
    for first, second in pairs:
        rows = np.r_[classes[first][:SOURCE_ROWS], classes[second][:SOURCE_ROWS]]
        if random_labels:
            rows = random_labels.permutation(rows)
        path = write_pair(images, bench / "source", rows[:SOURCE_ROWS], rows[SOURCE_ROWS:])
        bench.learn(model, f"{first}-{second}", path, "--transfer", "none", *SETTINGS)
    return model


def learn_random_rules(bench, images, classes, random, count=9):
    """A new model whose sources cut images of all classes in two, each by a random plane."""
    model = bench.fresh("rules")
    for number in range(count):
        rows = random.permutation(np.concatenate([each[:SOURCE_ROWS] for each in classes]))[:600]
        rows = rows[np.argsort(images.pixels[rows] @ random.normal(size=784))]
        path = write_pair(images, bench / "source", *map(random.permutation, np.split(rows, 2)))
        bench.learn(model, f"rule{number}", path, "--transfer", "none", *SETTINGS)
    return model


def sources(pairs):
    return "--sources", ",".join(f"{first}-{second}" for first, second in pairs)


def report(title, errors):
    """Prints the cuts in mean error, and returns those at 10 rows."""
    cuts = {name: [1 - np.mean(errors[name][size]) / np.mean(errors["none"][size])
                   for size in SIZES] for name in errors if name != "none"}
    print_table(title, ["", *(f"{size} rows" for size in SIZES)], [
        ["balanced error without", *(f"{np.mean(errors['none'][size]):.2%}" for size in SIZES)],
        *([f"cut by {name}", *(f"{cut:.1%}" for cut in row)] for name, row in cuts.items())])
    return {name: row[0] for name, row in cuts.items()}


def images(bench):
    train, test = fashion(bench.options.validation)
    test = test.part(slice(3000))
    held = {pair: write_pair(test, bench / f"test{pair}",
                             *(np.flatnonzero(test.classes == each) for each in pair))
            for pair in PAIRS}
    errors = defaultdict(lambda: defaultdict(list))
    for seed in bench.seeds:
        random = np.random.default_rng(seed)
        classes = train.shuffled_classes(random)
        related = learn_pairs(bench, "related", train, classes)
        useless = learn_pairs(bench, "useless", train, classes, random_labels=random)
        scrambled = Images(train.pixels[:, random.permutation(784)], train.classes)
        unrelated = learn_pairs(bench, "unrelated", scrambled, classes, PAIRS[seed % 5::5])
        rules = learn_random_rules(bench, train, classes, np.random.default_rng([seed, 1]))
        for number, pair in enumerate(PAIRS):
            others = [other for other in PAIRS if other != pair]
            unseen = [other for other in PAIRS if not set(other) & set(pair)]
            trials = {"none": (related, "--transfer", "none"),
                      "the other 44 pairs": (related, *sources(others)),
                      "the 28 pairs with neither class": (related, *sources(unseen)),
                      "44 pairs with random labels": (useless, *sources(others)),
                      "9 pairs with their pixels shuffled": (unrelated,),
                      "9 random planes": (rules,)}
            for size in sizes_for(number, seed):
                rows = write_pair(train, bench / "rows", *(
                    random.permutation(classes[each][SOURCE_ROWS:])[:size // 2] for each in pair))
                for name, (model, *options) in trials.items():
                    errors[name][size].append(
                        bench.balanced_error(model, rows, held[pair], *SETTINGS, *options))
    other, unseen, *unrelated = report("A pair of Fashion-MNIST's classes", errors).values()
    judge("the other pairs cut error by 40%", f"{other:.1%}", other >= 0.4)
    judge("unseen pairs cut error by 10%", f"{unseen:.1%}", unseen >= 0.1)
    judge("unrelated sources add at most 2%", f"{0 - min(unrelated):.1%}", min(unrelated) >= -0.02)


def topics(bench):
    train, test = modapte(bench.options.data, bench.options.validation)
    names = largest_topics(train, 30)
    held = {topic: write_articles(bench / f"test-{topic}", test, topic) for topic in names[:20]}
    errors = defaultdict(lambda: defaultdict(list))
    for seed in bench.seeds:
        random = np.random.default_rng(seed)
        halves = np.array_split(random.permutation(len(train)), 2)
        first, second = ([train[row] for row in half] for half in halves)
        model = bench.fresh("model")
        for topic in names:
            bench.learn(model, topic, write_articles(bench / "source", first, topic))
        for number, topic in enumerate(held):
            others = ",".join(name for name in names if name != topic)
            sides = [[article for article in second if (topic in article.topics) == side]
                     for side in (True, False)]
            for size in sizes_for(number, seed):
                # A small topic has fewer articles than half of the larger sizes.
                chosen = [side[row] for side in sides
                          for row in random.permutation(len(side))[:size // 2]]
                rows = write_articles(bench / "rows", chosen, topic)
                for name, options in (("none", ("--transfer", "none")),
                                      ("the other 29 topics", ("--sources", others))):
                    errors[name][size].append(
                        bench.balanced_error(model, rows, held[topic], *options))
    cut, = report("A Reuters topic", errors).values()
    judge("other topics cut error by 15%", f"{cut:.1%}", cut >= 0.15)
