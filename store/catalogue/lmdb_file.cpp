#include "store/catalogue/lmdb_file.h"

#include <lmdb.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>
#include <utility>
#include <vector>

#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

// These mirror MDB_page and MDB_node in LMDB's mdb.c.
struct Page {
  enum Kind : uint16_t { kBranch = 1, kLeaf = 2, kOverflow = 4, kHeader = 8 };
  uint64_t number;
  uint16_t unused;
  uint16_t kind;
  uint16_t lower;  // where the nodes' offsets end
  uint16_t upper;  // where the nodes begin

  uint64_t overflow_pages() const { return lower | uint64_t{upper} << 16; }
};

// Its key follows, and in a leaf its value, or the number of the value's overflow page.
struct Node {
  static constexpr uint16_t kOverflows = 1;
  uint32_t value_size;
  uint16_t flags;
  uint16_t key_size;

  uint64_t child() const { return value_size | uint64_t{flags} << 32; }
};
static_assert(sizeof(Page) == 16 && sizeof(Node) == 8);

constexpr uint64_t kMagicAndVersion = 0x1'beefc0de;
constexpr uint64_t kHeaderPages = 2;
constexpr uint64_t kNoPage = UINT64_MAX;
constexpr uint16_t kDeepest = 32;
constexpr uint64_t kLargestPage = 32 << 10;
// Pages that a commit takes and frees again count as its own, but are never written.
constexpr uint64_t kMostUnwritten = uint64_t{1} << 30;
// Readers announce a commit's number as an offset in the file.
constexpr uint64_t kMostCommits = uint64_t{1} << 62;

}  // namespace

// Reads the commit's pages. The checks also note which pages they have met, since none may have two
// uses.
class LmdbCommit::Walk {
 public:
  explicit Walk(const LmdbCommit& commit)
      : file_(*commit.file_), header_(commit.header_), page_size_(header_.free_list.page_size) {}

  std::optional<std::string> find(std::string_view key) {
    for (uint64_t number = header_.table.root, height = header_.table.depth; height > 0; --height) {
      const std::string page = read_page(number, height == 1 ? Page::kLeaf : Page::kBranch);
      const Entry entry = entry_at(page, slot_for(page, key));
      if (height == 1 && entry.key == key) return value_of(entry);
      number = entry.node.child();
    }
    return std::nullopt;
  }

  // Returns a hash of the list.
  uint64_t check_free_list() {
    claimed_.assign(header_.last_page + 1, false);
    claim(0, kHeaderPages);
    digest_ = checksum(&header_, sizeof header_);
    in_free_list_ = true;
    if (header_.free_list.depth > 0) check_page(header_.free_list.root, header_.free_list.depth);
    in_free_list_ = false;
    least_key_.clear();
    return digest_;
  }

  // Follows check_free_list. With a key, it checks only the pages that lead there.
  void check_table(std::optional<std::string_view> key) {
    only_key_ = key;
    if (header_.table.depth > 0) check_page(header_.table.root, header_.table.depth);
    if (!key && std::ranges::contains(claimed_, false))
      throw_damaged(file_.path(), "some of its pages are neither used nor free");
  }

 private:
  struct Entry {
    uint64_t offset;
    Node node;
    std::string_view key;
    std::string_view rest;  // of the page
  };

  void require(bool holds) const {
    if (!holds) throw_damaged(file_.path(), std::format("page {} is not valid", page_));
  }

  std::string_view take(std::string_view bytes, uint64_t offset, uint64_t size) const {
    require(offset <= bytes.size() && size <= bytes.size() - offset);
    return bytes.substr(offset, size);
  }

  template <class T>
  T load(std::string_view bytes, uint64_t offset = 0) const {
    T value{};
    std::memcpy(&value, take(bytes, offset, sizeof value).data(), sizeof value);
    return value;
  }

  std::string read(uint64_t page, uint64_t offset, uint64_t size) const {
    require(page <= header_.last_page &&
            offset + size <= (header_.last_page + 1 - page) * page_size_);
    std::string bytes(size, '\0');
    file_.read(page * page_size_ + offset, bytes.data(), size);
    return bytes;
  }

  // Of an overflow page, only the header.
  std::string read_page(uint64_t number, Page::Kind kind) {
    std::string bytes = read(number, 0, kind == Page::kOverflow ? sizeof(Page) : page_size_);
    const auto page = load<Page>(bytes);
    page_ = number;
    require(page.number == number && page.kind == kind);
    return bytes;
  }

  Entry entry_at(std::string_view page, uint64_t slot) const {
    const auto offset = load<uint16_t>(page, slot);
    const auto node = load<Node>(page, offset);
    const std::string_view key = take(page, offset + sizeof node, node.key_size);
    return {offset, node, key, page.substr(offset + sizeof node + key.size())};
  }

  // The last slot whose key is not above `key`, or else the first.
  uint64_t slot_for(std::string_view page, std::string_view key) const {
    uint64_t slot = sizeof(Page);
    while (slot + 2 < load<Page>(page).lower && entry_at(page, slot + 2).key <= key) slot += 2;
    return slot;
  }

  std::string value_of(const Entry& entry) const {
    if (entry.node.flags == Node::kOverflows)
      return read(load<uint64_t>(entry.rest), sizeof(Page), entry.node.value_size);
    return std::string(take(entry.rest, 0, entry.node.value_size));
  }

  void claim(uint64_t first, uint64_t count) {
    require(first <= claimed_.size() && count <= claimed_.size() - first);
    for (uint64_t page = first; page < first + count; ++page) {
      require(!claimed_[page]);
      claimed_[page] = true;
    }
  }

  void check_page(uint64_t number, uint16_t height) {
    const bool leaf = height == 1;
    claim(number, 1);
    const std::string bytes = read_page(number, leaf ? Page::kLeaf : Page::kBranch);
    const auto page = load<Page>(bytes);
    const uint64_t fewest_nodes = leaf || in_free_list_ ? 1 : 2;
    require(page.lower >= sizeof page + 2 * fewest_nodes && page.lower <= page.upper &&
            page.lower % 2 == 0);

    const uint64_t only_slot = only_key_ ? slot_for(bytes, *only_key_) : 0;
    std::vector<std::pair<uint64_t, uint64_t>> extents;
    for (uint64_t slot = sizeof page; slot < page.lower; slot += 2) {
      const Entry entry = entry_at(bytes, slot);
      const Node& node = entry.node;
      uint64_t end = entry.offset + sizeof node + node.key_size;
      if (leaf || slot > sizeof page) check_order(entry.key, leaf);  // a branch's first is unused
      if (leaf) {
        require(node.flags <= Node::kOverflows);
        end += node.flags == Node::kOverflows ? sizeof number : node.value_size;
      }
      if (!only_key_ || slot == only_slot)
        leaf ? check_value(entry) : check_page(node.child(), height - 1);
      page_ = number;
      extents.emplace_back(entry.offset, end + end % 2);
    }

    std::ranges::sort(extents);
    uint64_t filled = page.upper;
    for (const auto& [begin, end] : extents) require(begin == std::exchange(filled, end));
    require(filled == page_size_);
  }

  // Keys rise from leaf to leaf, and a branch's key lies between those of its children.
  void check_order(std::string_view key, bool leaf) {
    std::string sortable(key);
    if (in_free_list_) std::ranges::reverse(sortable);  // a little-endian number
    require(sortable >= least_key_ && (!in_free_list_ || key.size() == sizeof(uint64_t)));
    least_key_ = leaf ? sortable + '\0' : sortable;
  }

  void check_value(const Entry& entry) {
    if (entry.node.flags == Node::kOverflows) {
      const auto first = load<uint64_t>(entry.rest);
      const uint64_t count = load<Page>(read_page(first, Page::kOverflow)).overflow_pages();
      const uint64_t needed = (sizeof(Page) + entry.node.value_size - 1) / page_size_ + 1;
      // A value may have pages to spare, but only a full check can tell that they are its own.
      require(only_key_ ? count == needed : count >= needed);
      claim(first, count);
      require((first + count) * page_size_ <= file_.size());
    }
    if (!in_free_list_) return;

    // Under the number of the commit that freed them: a count, and the pages in falling order.
    const auto commit = load<uint64_t>(entry.key);
    require(commit > 0 && commit <= header_.transaction);
    const std::string value = value_of(entry);
    digest_ = checksum(value, digest_ + commit);
    const auto count = load<uint64_t>(value);
    for (uint64_t index = 1, previous = kNoPage; index <= count; ++index) {
      const auto page = load<uint64_t>(value, index * sizeof count);
      require(page < std::exchange(previous, page));
      claim(page, 1);
    }
  }

  const File& file_;
  const Header& header_;
  const uint64_t page_size_;
  uint64_t page_ = 0;  // the one to blame

  std::vector<bool> claimed_;
  bool in_free_list_ = false;
  uint64_t digest_ = 0;
  std::optional<std::string_view> only_key_;
  std::string least_key_;  // that the next may be
};

LmdbCommit::LmdbCommit(const File& file) : file_(&file) {
  const auto require = [&](bool holds) {
    if (!holds) throw_damaged(file.path(), "its header is not valid");
  };
  const auto read_header = [&](uint64_t offset) {
    Header header{};
    file.read(offset, &header, sizeof header);
    require(header.magic_and_version == kMagicAndVersion &&
            (header.page_kind & Page::kHeader) != 0);
    return header;
  };
  const Header first = read_header(0);
  const uint64_t page_size = first.free_list.page_size;
  require(std::has_single_bit(page_size) && page_size >= sizeof first && page_size <= kLargestPage);
  const Header second = read_header(page_size);

  const bool is_odd = second.transaction > first.transaction;
  header_ = is_odd ? second : first;
  require(header_.free_list.page_size == page_size && header_.free_list.flags == MDB_INTEGERKEY &&
          header_.table.flags == 0 && number() <= kMostCommits && number() % 2 == is_odd &&
          header_.last_page <= (file.size() + kMostUnwritten) / page_size);
  for (const Tree& tree : {header_.table, header_.free_list})
    require(tree.depth <= kDeepest && (tree.depth == 0) == (tree.root == kNoPage));
}

std::optional<std::string> LmdbCommit::find(std::string_view key) const {
  return Walk(*this).find(key);
}

uint64_t LmdbCommit::allocation_digest() const { return Walk(*this).check_free_list(); }

void LmdbCommit::check_all() const {
  Walk walk(*this);
  walk.check_free_list();
  walk.check_table(std::nullopt);
}

void LmdbCommit::check_path(std::string_view key) const try {
  Walk walk(*this);
  walk.check_free_list();
  walk.check_table(key);
} catch (const Error&) {
  check_all();  // which has the last word
}

}  // namespace catena
