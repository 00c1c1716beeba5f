#pragma once

#include <cstdint>
#include <format>
#include <map>
#include <string>
#include <string_view>

#include "engine/input/text_input.h"
#include "store/error.h"

namespace catena {

struct Place {
  std::string_view file;
  uint64_t line = 0;  // where the line or record begins, from 1

  std::string str() const { return std::format("{}, line {}", file, line); }
};

// A fault in one line or record, after which the next can still be read.
class BadRecord : public Error {
 public:
  template <class... Args>
  BadRecord(const Place& place, std::format_string<Args...> format, Args&&... args)
      : Error("{}: {}", place.str(), std::format(format, std::forward<Args>(args)...)),
        place_(place) {}

  // Valid while the file is being read.
  const Place& place() const { return place_; }

 private:
  Place place_;
};

// Tells the user what one reading has left out or has doubts about, through InputOptions::remark.
class Remarks {
 public:
  // `options` must outlive this.
  explicit Remarks(const InputOptions& options) : options_(options) {}

  // Says "FILE: `remark`" for the first file with this remark, and counts the others.
  void about(std::string_view file, const std::string& remark);
  // Counts a file of a directory or archive that is not read.
  void pass_over(std::string_view file, std::string_view reason);
  // Counts the record if bad ones are to be skipped. Otherwise throws it, as an Error.
  void skip(const BadRecord& fault);
  void count_good_record() { any_good_ = true; }
  // Gives the counts. Throws if there were records and all of them were bad.
  void finish();

 private:
  struct Count {
    uint64_t count = 0;
    std::string first;
  };

  void say(const std::string& remark) const;

  const InputOptions& options_;
  std::map<std::string, uint64_t> files_by_remark_;
  std::map<std::string, Count> passed_over_;  // by reason
  Count bad_;
  std::pair<std::string, uint64_t> first_bad_;  // its file and line
  bool any_good_ = false;
};

}  // namespace catena
