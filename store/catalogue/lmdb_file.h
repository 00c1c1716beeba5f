#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/files/system.h"

namespace catena {

// One commit of an LMDB file (data version 1), read without LMDB. LMDB believes whatever its pages
// say, so on damaged ones it may crash, or write over pages that are in use. Here every offset is
// checked, and damage throws an Error that names the file.
//
// The caller must see to it that no writer reuses the commit's pages while this is in use.
class LmdbCommit {
 public:
  // The latest commit. Throws unless LMDB can safely open the file, which must outlive this.
  explicit LmdbCommit(const File& file);

  uint64_t number() const { return header_.transaction; }
  // The size that the file has, unless its last pages are free and were never written.
  uint64_t bytes() const { return (header_.last_page + 1) * header_.free_list.page_size; }

  // The value is as stored. It is for the caller to check it.
  std::optional<std::string> find(std::string_view key) const;

  // Throws unless the trees are well formed, and each page is either in one of them or free.
  void check_all() const;
  // A hash of all that tells LMDB where it may write: the header and the list of free pages.
  uint64_t allocation_digest() const;
  // Throws unless LMDB can safely get or put `key`, given that the allocation digest is right. It
  // reads only the pages that lead to the key.
  void check_path(std::string_view key) const;

  bool operator==(const LmdbCommit&) const = default;

 private:
  class Walk;

  // These mirror MDB_db and MDB_meta in LMDB's mdb.c, the latter with its page's header.
  struct Tree {
    uint32_t page_size;  // in the free list's
    uint16_t flags;
    uint16_t depth;
    uint64_t totals[4];
    uint64_t root;
    bool operator==(const Tree&) const = default;
  };
  struct Header {
    uint16_t unused[5];
    uint16_t page_kind;
    uint32_t bounds;
    uint64_t magic_and_version;
    uint64_t mapping[2];
    Tree free_list;
    Tree table;
    uint64_t last_page;
    uint64_t transaction;
    bool operator==(const Header&) const = default;
  };
  static_assert(sizeof(Header) == 152);

  const File* file_;
  Header header_{};
};

}  // namespace catena
