"""Training a model, and putting one to work."""
import os
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import BinaryIO, Literal, overload

from . import _native, _watch, results
from ._arguments import (OnProgress, Option, Path, Text, all_encoded, chunks, encoded, feed_of,
                         options_of, path_of, paths_of)
from .errors import UsageError


def train(model: Path, files: Path | Iterable[Path] = (), *,
          texts: Text | Iterable[Text] | None = None, progress: OnProgress | None = None,
          **options: Option) -> results.Training:
    """Creates a model, or goes on teaching one, from `files` or from `texts`.

    Files are read as by cattrain, which skips what it has learned before. Each text is a document,
    and is always learned. `options` are cattrain's, as in `passes=3, preset="paper"`. `progress`
    gets the bytes done and, if it is known, their total.

    Ctrl-C, or an exception from `texts` or `progress`, is raised after a checkpoint.
    """
    return _native.train(path_of(model), paths_of(files), feed_of(texts), options_of(options),
                         progress)


class Model:
    """The checkpoint that was the latest on opening. Threads may share it."""

    def __init__(self, path: Path) -> None:
        self._model = _native.Model(path_of(path))
        self.path = os.path.realpath(os.fsdecode(path))

    def __repr__(self) -> str:
        return f"catena.Model({self.path!r})"

    def evaluate(self, files: Path | Iterable[Path] = (), *,
                 texts: Text | Iterable[Text] | None = None, top: int = 5,
                 by: Literal["file", "month"] | None = None, adapt: bool = False,
                 progress: OnProgress | None = None, **options: Option) -> results.Evaluation:
        """Measures how well held-out text is predicted. `options` are cateval's, as in `threads=1`.

        With `adapt`, a private copy of the latest checkpoint learns from the text on the way.
        """
        return self._model.evaluate(
            paths_of(files), feed_of(texts), options_of({"top": top, "by": by, **options}),
            path_of(self.path) if adapt else b"", progress)

    @overload
    def inspect(self) -> results.Summary: ...

    @overload
    def inspect(self, text: Text, *, top: int = 10) -> results.Node: ...

    def inspect(self, text: Text | None = None, *, top: int = 10) -> results.Summary | results.Node:
        """The model's size, settings and history, or what it knows of one text."""
        found: results.Summary | results.Node = self._model.inspect(
            None if text is None else encoded(text), top)
        return found

    def categories(self, search: Text = "", *, top: int = 10, min_frequency: int = 0,
                   by: Literal["frequency", "length", "rating", "degree"] = "frequency"
                   ) -> list[results.Category]:
        """The first of the categories that contain `search`."""
        return self._model.listing(False, encoded(search), by, min_frequency, top)["categories"]

    def phrases(self, search: Text = "", *, top: int = 10, min_frequency: int = 0
                ) -> list[results.Phrase]:
        """The most telling phrases of a model trained with `compose="phrases"`."""
        found = self._model.listing(True, encoded(search), "frequency", min_frequency, top)
        return found["phrases"]

    def patterns(self) -> list[results.Pattern]:
        """The kinds of message of a model trained with `preset="log"`, the most frequent first."""
        return self._model.patterns()

    def parse(self, files: Path | Iterable[Path] = (), *,
              texts: Text | Iterable[Text] | None = None, **options: Option
              ) -> list[results.ParsedLine]:
        """Each line's pattern and values. `options` are catlog's, as in `field="msg"`."""
        return self._model.parse(paths_of(files), feed_of(texts), options_of(options))

    def diff(self, files: Path | Iterable[Path] = (), *,
             texts: Text | Iterable[Text] | None = None, **options: Option
             ) -> list[results.Finding]:
        """The kinds of message that are new, or far more or less frequent, most telling first."""
        return [_in_characters(finding) for finding in
                self._model.diff(paths_of(files), feed_of(texts), options_of(options))]

    def watch(self, files: Path | Iterable[Path], *, field: str | Iterable[str] = (),
              from_end: bool = False) -> Generator[results.Finding, None, None]:
        """Follows files, with the model's latest checkpoint, until the generator is closed.

        It yields each new kind once, and again as "more" whenever its count has grown tenfold.
        """
        fields = [field] if isinstance(field, str) else list(field)
        with closing(_watch.follow(path_of(self.path), paths_of(files), fields, from_end)) as found:
            yield from map(_in_characters, found)

    def segment(self, text: Text) -> list[str]:
        """The text, cut into categories."""
        return self._model.segment([encoded(text)])[0]

    def segment_many(self, texts: Iterable[Text]) -> list[list[str]]:
        return [each for chunk in chunks(texts, 16384)
                for each in self._model.segment(all_encoded(chunk))]

    def fill(self, left: Text = "", right: Text = "", *, top: int = 5) -> list[results.Candidate]:
        """What may stand between two texts, best first."""
        return self._model.fill([encoded(left), encoded(right)], top)[0]

    def fill_many(self, gaps: Iterable[tuple[Text, Text]], *, top: int = 5
                  ) -> list[list[results.Candidate]]:
        return [each for chunk in chunks(gaps) for each in self._model.fill(
            all_encoded([side for left, right in chunk for side in (left, right)]), top)]

    def complete(self, prefix: Text, *, top: int = 5, words: int = 1) -> list[results.Completion]:
        """What to append to finish so many words, best first."""
        return self._model.complete([encoded(prefix)], top, words)[0]

    def complete_many(self, prefixes: Iterable[Text], *, top: int = 5, words: int = 1
                      ) -> list[list[results.Completion]]:
        return [each for chunk in chunks(prefixes)
                for each in self._model.complete(all_encoded(chunk), top, words)]

    def score(self, line: Text) -> results.LineScore:
        """How surprising a line is, and where. Its line end is left out."""
        return self._scores([line])[0]

    def score_many(self, lines: Iterable[Text], *, threads: int | None = None
                   ) -> list[results.LineScore]:
        """On all processors, unless `threads` says fewer. The results are the same."""
        if threads is not None and threads < 1:
            raise UsageError(f"threads takes a number from 1 up, not {threads}")
        # With Python's threads, one makes its dictionaries while the others score.
        pool = ThreadPoolExecutor(threads or os.cpu_count())
        try:
            return [each for chunk in pool.map(self._scores, chunks(lines, 512)) for each in chunk]
        finally:
            pool.shutdown(cancel_futures=True)

    def score_records(self, files: Path | Iterable[Path] = (), *,
                      texts: Text | Iterable[Text] | None = None,
                      progress: OnProgress | None = None, **options: Option
                      ) -> list[results.RecordScore]:
        """A score for each record of `files`, or each of `texts`, as in `field="text"`."""
        return _native.score_records([self._model], [], paths_of(files), feed_of(texts),
                                     options_of(options), progress)

    def filter(self, files: Path | Iterable[Path], output: BinaryIO, *,
               progress: OnProgress | None = None, **options: Option) -> results.Filtering:
        """Writes the records that fit the model to a binary file, unchanged.

        `options` are those of `catpredict filter`: `max_bits`, `min_bits`, `keep="30%"`, `field`.
        """
        return self._model.filter(paths_of(files), output.write, options_of(options), progress)

    def _scores(self, lines: list[Text]) -> list[results.LineScore]:
        scores = self._model.score(
            [line.removesuffix(b"\n").removesuffix(b"\r") for line in all_encoded(lines)])
        for score in scores:
            if not score["text"].isascii():
                _count_in_characters(score["text"], score["spans"])
        return scores


def which(models: Iterable[Model | Path], files: Path | Iterable[Path] = (), *,
          texts: Text | Iterable[Text] | None = None, progress: OnProgress | None = None,
          **options: Option) -> list[results.BestModel]:
    """For each line or record of `files`, or each of `texts`, the model that fits it best."""
    given = list(models)
    opened = [each if isinstance(each, Model) else Model(each) for each in given]
    names = [path_of(each.path if isinstance(each, Model) else each) for each in given]
    return _native.score_records([each._model for each in opened], names, paths_of(files),
                                 feed_of(texts), options_of(options), progress)


def _in_characters(finding: results.Finding) -> results.Finding:
    _count_in_characters(finding["example"], finding["spans"])
    return finding


def _count_in_characters(text: str, spans: Iterable[results.Place]) -> None:
    line = encoded(text)
    byte = character = 0
    for span in spans:
        character += len(line[byte:span["begin"]].decode("utf-8", "surrogateescape"))
        byte = span["end"]
        span["begin"] = character
        span["end"] = character = character + len(span["text"])
