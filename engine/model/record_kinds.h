#pragma once

// The one list of what a model learns. The budget, forget, merge, export, import, verify and
// compact each walk it, and have one function for each kind, chosen by overloading. So a kind that
// is added here does not compile until every one of them says what to do with it.
namespace catena {

namespace kind {
struct Clock {};       // with the outcomes of the latest episodes
struct Fitted {};      // the numbers of fitted.h
struct Patterns {};    // of log messages
struct Categories {};  // with their texts
struct Edges {};       // of every graph
struct Counts {};      // of bytes after contexts
struct Lines {};       // hashes of the lines that were read
}  // namespace kind

// Calls visit(kind) for each kind. A kind may refer to those before it.
template <class Visit>
void for_each_kind(Visit visit) {
  visit(kind::Clock{});
  visit(kind::Fitted{});
  visit(kind::Patterns{});
  visit(kind::Categories{});
  visit(kind::Edges{});
  visit(kind::Counts{});
  visit(kind::Lines{});
}

}  // namespace catena
