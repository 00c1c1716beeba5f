@0xb7e4a90c5d1f3826;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("catena::schema");

using Model = import "model.capnp";

# An export is one checksummed zstd frame. In it are messages of this type, in Cap'n Proto's
# stream framing: a header, the other kinds in the order below, and a trailer.
struct ExportItem {
  union {
    header @0 :Header;
    patterns @9 :ExportPatterns;
    categories @1 :List(ExportCategory);
    # Every id from 1 up, in order.
    freeIds @2 :List(UInt32);
    # Only in format 1: the ids of the empty categories.
    contexts @7 :Contexts;
    strings @6 :Strings;
    # Only in format 1, in place of contexts.
    lines @8 :Lines;
    logEntry @3 :Piece;
    value @4 :Piece;
    trailer @5 :Trailer;
  }

  struct Trailer {
    items @0 :UInt64;
    checksum @1 :UInt64;
    # XXH3-64 of the item before, seeded with that of the one before it, and so on back to 0.
  }

  struct Header {
    magic @0 :Text;
    # "Catena export"
    format @1 :UInt32;
    state @2 :Model.State;
    # Absent if the model holds only catalogue values.
    episodes @3 :UInt64;
    characters @4 :UInt64;
    periodStart @5 :UInt64;
    outcomes @6 :List(UInt16);
    # Of the latest episodes: the target's length, plus 32768 if it was predicted.
    fitted @10 :List(Fitted);
    lengthenings @11 :UInt32;
    # The steps that the length of automatic composition has taken.
    holdsLength @12 :Bool;
    bytesCounted @8 :UInt64;
    countsPruned @13 :Bool;

    format1Fitted @7 :List(Data);
    format1DistinctBytes @9 :UInt16;
  }

  struct Fitted {
    name @0 :Text;
    values @1 :List(Float32);
  }

  # Some contexts of one length, in any order, with the bytes that have followed each. The counts are
  # plain for the model's order, and continuation counts for shorter contexts.
  struct Contexts {
    length @0 :UInt8;
    startLines @1 :Bool;
    # The contexts are the first bytes of lines, after as many line feeds as make up the length.
    all @2 :UInt64;
    # The number of such contexts, in all items together.
    texts @3 :Data;
    # `length` bytes for each context.
    moreSuccessors @4 :Data;
    # For each context, the number of its successors less one.
    bytes @5 :Data;
    # Each context's successors, in rising order.
    counts @6 :List(UInt32);
  }

  # Counted strings, each followed by the `children` that are a byte longer, and so on down.
  struct Strings {
    lastBytes @0 :Data;
    continuations @1 :Data;
    counts @2 :List(UInt32);
    children @3 :List(UInt16);
  }

  # The next hashes of lines that were learned; 0 stands between two texts.
  struct Lines {
    hashes @0 :List(UInt16);
    indexed @1 :UInt64;
    # How many of all the hashes so far are of runs that have ended.
  }

  struct Piece {
    name @0 :Data;
    bytes @1 :Data;
    continues @2 :Bool;
    # The next item holds more of the same bytes.
  }
}

struct ExportCategory {
  text @0 :Data;
  # Empty if the id is unused, as it could be in format 1.
  split @1 :UInt16;
  created @2 :UInt64;
  lastSeen @3 :UInt64;
  frequency @4 :UInt64;
  recent @5 :UInt64;
  groups @6 :List(Group);
  # From the leftmost position to the rightmost.
  followers @7 :Group;

  struct Group {
    rating @0 :UInt16;
    # 2048 is 1.
    targets @1 :List(UInt32);
    weights @2 :List(UInt16);
    # 65536 is 1. Heaviest first.
  }
}

# Some patterns of log messages, in the order of their ids.
struct ExportPatterns {
  lastId @0 :UInt64;
  lines @1 :UInt64;
  # Learned in all. Times are counted in these.
  source @2 :UInt64;
  # Of the file being learned.
  patterns @3 :List(Pattern);

  struct Pattern {
    id @0 :UInt64;
    tokens @1 :List(Token);
    example @2 :Data;
    lines @3 :UInt64;
    windows @4 :UInt64;
    # Of 32 lines, in which it was seen.
    lastSeen @5 :UInt64;
    source @6 :UInt64;
    # The same for patterns that came from the same log.
  }

  struct Token {
    kind @0 :Kind;
    text @1 :Data;
    # Empty for a slot.
    spaced @2 :Bool;
    words @3 :UInt8;
    values @4 :UInt8;
    # The most that a slot has held of each.
  }

  enum Kind {
    word @0;
    name @1;
    sign @2;
    slot @3;
  }
}
