#include "store/catalogue/lmdb_file.h"

#include <lmdb.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>
#include <utility>
#include <vector>

#include "store/files/format.h"
#include "store/files/mapping.h"

namespace catena {
namespace {

// These mirror MDB_page, MDB_node, MDB_db and MDB_meta in LMDB's mdb.c.
struct Page {
  enum Kind : uint16_t { kBranch = 1, kLeaf = 2, kOverflow = 4 };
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

struct Tree {
  uint32_t page_size;  // in the free list's
  uint16_t flags;
  uint16_t depth;
  uint64_t totals[4];
  uint64_t root;
};

struct Header {
  Page page;
  uint64_t identity[3];
  Tree free_list;
  Tree table;
  uint64_t last_page;
  uint64_t transaction;
};
static_assert(sizeof(Page) == 16 && sizeof(Node) == 8 && sizeof(Header) == 152);

constexpr uint64_t kHeaderPages = 2;
constexpr uint64_t kNoPage = UINT64_MAX;
constexpr uint16_t kDeepest = 32;
// Pages that a commit takes and frees again count as its own, but are never written.
constexpr uint64_t kMostUnwritten = uint64_t{1} << 30;
// Readers post a commit's number as an offset in the file.
constexpr uint64_t kMostCommits = uint64_t{1} << 62;

Header latest_header(const File& file) {
  const auto require = [&](bool holds) {
    if (!holds) throw_damaged(file.path(), "its header is not valid");
  };
  Header first{}, second{};
  file.read(0, &first, sizeof first);
  const uint64_t page_size = first.free_list.page_size;
  require(std::has_single_bit(page_size) && page_size >= sizeof first);
  file.read(page_size, &second, sizeof second);

  const Header& latest = second.transaction > first.transaction ? second : first;
  require(latest.free_list.page_size == page_size && latest.free_list.flags == MDB_INTEGERKEY &&
          latest.table.flags == 0 && latest.transaction <= kMostCommits &&
          latest.last_page <= (file.size() + kMostUnwritten) / page_size);
  return latest;
}

class PageWalk {
 public:
  explicit PageWalk(const File& file)
      : file_(file),
        header_(latest_header(file)),
        page_size_(header_.free_list.page_size),
        size_(file.size()),
        view_(file, 0, size_),
        claimed_(header_.last_page + 1) {}

  void check() {
    claim(0, kHeaderPages);
    for (const Tree* tree : {&header_.table, &header_.free_list}) {
      page_ = header_.page.number;
      in_free_list_ = tree == &header_.free_list;
      least_key_.clear();
      require(tree->depth <= kDeepest && (tree->depth == 0) == (tree->root == kNoPage));
      if (tree->depth > 0) check_page(tree->root, tree->depth);
    }
    if (std::ranges::find(claimed_, false) != claimed_.end())
      throw_damaged(file_.path(), "some of its pages are neither used nor free");
  }

 private:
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

  void claim(uint64_t first, uint64_t count) {
    require(first <= claimed_.size() && count <= claimed_.size() - first);
    for (uint64_t page = first; page < first + count; ++page) {
      require(!claimed_[page]);
      claimed_[page] = true;
    }
  }

  std::string_view pages(uint64_t first, uint64_t count) const {
    return take({view_.as<char>(), size_}, first * page_size_, count * page_size_);
  }

  Page enter(uint64_t number, Page::Kind kind) {
    claim(number, 1);
    const auto page = load<Page>(pages(number, 1));
    page_ = number;
    require(page.number == number && page.kind == kind);
    return page;
  }

  void check_page(uint64_t number, uint16_t height) {
    const bool leaf = height == 1;
    const Page page = enter(number, leaf ? Page::kLeaf : Page::kBranch);
    const std::string_view bytes = pages(number, 1);
    const uint64_t fewest_nodes = leaf || in_free_list_ ? 1 : 2;
    require(page.lower >= sizeof page + 2 * fewest_nodes && page.lower <= page.upper &&
            page.lower % 2 == 0);

    std::vector<std::pair<uint64_t, uint64_t>> extents;
    for (uint64_t slot = sizeof page; slot < page.lower; slot += 2) {
      const auto offset = load<uint16_t>(bytes, slot);
      const auto node = load<Node>(bytes, offset);
      const std::string_view key = take(bytes, offset + sizeof node, node.key_size);
      uint64_t end = offset + sizeof node + key.size();
      if (leaf || slot > sizeof page) check_order(key, leaf);  // a branch's first key is unused
      if (leaf) {
        const uint64_t size = node.flags == Node::kOverflows ? sizeof number : node.value_size;
        check_entry(node, key, take(bytes, end, size));
        end += size;
      } else {
        check_page(node.child(), height - 1);
      }
      page_ = number;
      extents.emplace_back(offset, end + end % 2);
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

  void check_entry(const Node& node, std::string_view key, std::string_view value) {
    require(node.flags <= Node::kOverflows);
    if (node.flags == Node::kOverflows) {
      const auto first = load<uint64_t>(value);
      const uint64_t count = enter(first, Page::kOverflow).overflow_pages();
      claim(first + 1, count - 1);
      value = take(pages(first, count), sizeof(Page), node.value_size);
    }
    if (!in_free_list_) return;

    // Under the number of the commit that freed them: a count, and the pages in falling order.
    const auto commit = load<uint64_t>(key);
    require(commit > 0 && commit <= header_.transaction);
    const auto count = load<uint64_t>(value);
    for (uint64_t index = 1, previous = kNoPage; index <= count; ++index) {
      const auto page = load<uint64_t>(value, index * sizeof count);
      require(page < std::exchange(previous, page));
      claim(page, 1);
    }
  }

  const File& file_;
  const Header header_;
  const uint64_t page_size_;
  const uint64_t size_;
  const FileView view_;
  std::vector<bool> claimed_;
  uint64_t page_ = 0;  // the one to blame
  bool in_free_list_ = false;
  std::string least_key_;  // that the next may be
};

}  // namespace

void check_lmdb_header(const File& file) { latest_header(file); }

void check_lmdb_pages(const File& file) { PageWalk(file).check(); }

}  // namespace catena
