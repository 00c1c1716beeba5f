"""The types of the results, which are the tools' JSON as dictionaries."""
from typing import Any, NotRequired, TypedDict


class Entry(TypedDict):
    text: str
    hex: NotRequired[str]  # if the text is not valid UTF-8


class Candidate(Entry):
    score: float


class Completion(Candidate):
    word: str


class Place(Entry):
    begin: int
    end: int


class Span(Place):
    bits: float


class LineScore(Entry):
    bits_per_byte: float
    novelty: float
    spans: list[Span]


class RecordScore(TypedDict):
    record: int
    file: str
    line: int
    id: str | None
    bits_per_byte: float
    bytes: int
    repetitive: bool


class BestModel(RecordScore):
    model: str | None


class Filtering(TypedDict):
    records: int
    kept: int
    empty: int
    repetitive: int


class Size(TypedDict):
    categories: int
    edges: int
    episodes: int
    characters: int
    online_matching: float


class Training(Size):
    online_mean_length: float
    skipped_bytes: int


class Summary(Size):
    counted_strings: int
    settings: dict[str, str]
    history: list[dict[str, float]]
    months: list[dict[str, Any]]


class Tally(TypedDict):
    episodes: int
    characters: int
    matching: float
    coverage: float
    accuracy: float
    mean_length: float
    mean_frequency: float
    top_accuracy: float
    top_matching: float
    partial_matching: float
    bits_per_byte: float | None
    keystrokes_saved: float | None


class NamedTally(Tally):
    name: str


class Evaluation(Tally):
    share_in_training: float
    groups: NotRequired[list[NamedTally]]


class Weighted(Entry):
    weight: float


class EdgeGroup(TypedDict):
    position: int
    rating: float
    degree: int
    edges: list[Weighted]


class Node(Entry):
    is_category: bool
    frequency: int
    count: int | None
    count_is_exact: bool
    groups: list[EdgeGroup]
    next: list[Candidate]
    next_characters: list[dict[str, Any]]
    similar: list[dict[str, Any]]
    near: list[dict[str, Any]]
    segments: list[Entry]
    id: NotRequired[int]  # this and the rest: of a category
    length: NotRequired[int]
    created: NotRequired[int]
    last_seen: NotRequired[int]
    recent_frequency: NotRequired[int]
    parts: NotRequired[list[Entry]]


class Category(Entry):
    id: int
    frequency: int
    length: int
    rating: float
    degree: int


class Phrase(Weighted):
    frequency: int


class Evidence(Weighted):
    kind: str


class Explanation(TypedDict):
    label: Any
    score: float
    probability: float
    evidence: list[Evidence]


class Pattern(TypedDict):
    pattern: int
    template: str
    count: int
    example: str


class ParsedLine(TypedDict):
    file: str
    line: int
    pattern: int | None
    template: str
    values: list[str]
    known: bool


class Finding(TypedDict):
    change: str  # "new", "more" or "fewer"
    pattern: int | None
    template: str
    count: int
    expected: float
    file: str | None
    first_line: int | None
    last_file: str | None
    last_line: int | None
    example: str
    trace: list[str]
    novelty: float
    spans: list[Place]
