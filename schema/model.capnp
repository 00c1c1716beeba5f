@0x91c10831edc3265a;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("catena::schema");

# What a checkpoint holds besides the arenas.
struct State {
  settings @0 :List(Setting);
  stream @1 :Stream;
  bookmark @2 :Data;
  # Fingerprints: how far an unfinished run had come in its file.
  inDocument @3 :Bool;
  # The stream stands at the end of the bookmark's first fingerprint.
  lastDigest @4 :UInt64;
  # Of a text in the last file that an unfinished run learned from; otherwise 0.
}

# As on the command line: name "rate", value "0.05".
struct Setting {
  name @0 :Text;
  value @1 :Text;
}

# Where the learner stands in a document. Empty between documents.
struct Stream {
  text @0 :Data;
  # The last bytes that were segmented, then those that are not yet.
  segmented @1 :UInt32;
  window @2 :List(Token);
  # The left neighbours of the next target, then the categories that still await their episodes.
  played @3 :UInt32;
  line @4 :Data;
  # The start of a log's line whose end has not come.
}

struct Token {
  category @0 :UInt32;
  bytes @1 :UInt16;
  characters @2 :UInt16;
}

# An entry of the log "inputs". The hashes are XXH3-64.
struct Fingerprints {
  list @0 :List(Fingerprint);

  struct Fingerprint {
    length @0 :UInt64;
    digest @1 :UInt64;
    prefixDigest @2 :UInt64;
    startDigest @3 :UInt64;
    passes @4 :UInt32;
    alias @5 :Bool;
    # Of text that other fingerprints stand for too, read another way.
    month @6 :UInt16;
    # In a bookmark of dated records, 12 * year + month; otherwise 0.
  }
}

# An entry of the log "history".
struct HistoryPoint {
  episodes @0 :UInt64;
  characters @1 :UInt64;
  categories @2 :UInt64;
  edges @3 :UInt64;
  pass @4 :UInt32;
  online @5 :Performance;
  # Over the last 10,000 episodes.
  test @6 :Performance;
  # Absent unless the test input was scored at this point.
}

struct Performance {
  matching @0 :Float64;
  meanLength @1 :Float64;
  meanFrequency @2 :Float64;
  # Of the targets in training. Measured in tests only.
}

# An entry of the log "months": how the model did on a month before it learned it. An entry
# with no characters says only that the month has begun.
struct MonthScore {
  month @0 :Text;
  characters @1 :UInt64;
  matching @2 :Float64;
  coverage @3 :Float64;
}
