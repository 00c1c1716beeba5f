#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "store/records/counts.h"

namespace catena::test {

// For each table, the count of each n-gram: its context, then its byte.
using AllCounts = std::vector<std::map<std::string, uint32_t>>;

inline AllCounts all_counts(const Counts& counts) {
  AllCounts all(counts.tables());
  for (uint32_t table = 0; table < counts.tables(); ++table) {
    counts.walk(table, [&](ContextBytes context, Counts::Entry entry) {
      counts.for_each_successor(entry, [&](uint8_t byte, uint32_t count) {
        all[table][text_of(context, counts.length_of(table)) + static_cast<char>(byte)] = count;
      });
    });
  }
  return all;
}

// What counts with the tables of `like` must hold after these documents, by the definitions.
inline AllCounts plain_counts(const Counts& like, const std::vector<std::string>& documents) {
  AllCounts all(like.tables());
  const size_t order = like.order();
  for (const std::string& document : documents) {
    const std::string padded =
        std::string(order, static_cast<char>(Counts::kBeforeDocument)) + document;
    for (size_t at = 0, line = 0; at < document.size(); ++at) {
      ++all[like.longest_table()][padded.substr(at, order + 1)];
      if (const size_t column = at - line; column + 1 < order)
        ++all.back()[std::string(order - column, '\n') + document.substr(line, column + 1)];
      if (document[at] == '\n') line = at + 1;
    }
  }
  for (uint32_t table = like.longest_table(); table-- > 0;)
    for (const auto& [ngram, count] : all[table + 1])
      ++all[table][ngram.substr(ngram.size() - like.length_of(table) - 1)];
  return all;
}

// Overlapping ones too.
inline uint64_t occurrences_in(std::string_view text, std::string_view part) {
  uint64_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != text.npos; ++at) ++count;
  return count;
}

}  // namespace catena::test
