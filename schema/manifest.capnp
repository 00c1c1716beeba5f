@0xd3a1f4c07b95e268;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("catena::schema");

# What one checkpoint consists of. See docs/internals/store-format.md.
struct Manifest {
  checkpoint @0 :UInt64;
  generation @1 :UInt64;  # the checkpoint that wrote the arena files, and part of their names
  regions @2 :List(Region);
  journal @3 :List(Run);  # oldest first
  logs @4 :List(Log);
  state @5 :Data;

  struct Region {
    name @0 :Text;
    size @1 :UInt64;
    arenaBlocks @2 :UInt64;  # 0: there is no arena file
    arenaDigest @3 :UInt64;
  }

  struct Run {
    offset @0 :UInt64;
    count @1 :UInt64;
    digest @2 :UInt64;
  }

  struct Log {
    name @0 :Text;
    count @1 :UInt64;
  }
}

# Every key of the catalogue, so that a lost or outdated value is noticed.
struct TableOfContents {
  transaction @0 :UInt64;
  entries @1 :List(Entry);

  struct Entry {
    key @0 :Data;
    checksum @1 :UInt64;
  }
}
