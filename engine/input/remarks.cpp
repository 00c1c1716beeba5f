#include "engine/input/remarks.h"

#include <format>

#include "store/names.h"

namespace catena {
namespace {

std::string counted(uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void Remarks::say(const std::string& remark) const {
  if (options_.remark) options_.remark(remark);
}

void Remarks::about(std::string_view file, const std::string& remark) {
  if (++files_by_remark_[remark] == 1) say(std::format("{}: {}", file, remark));
}

void Remarks::pass_over(std::string_view file, std::string_view reason) {
  Count& files = passed_over_[std::string(reason)];
  if (++files.count == 1) files.first = file;
}

void Remarks::skip(const BadRecord& fault) {
  if (!options_.skip_bad)
    throw Error("{} ({} goes past bad records)", fault.what(), option_name("skip-bad"));
  // A sink that holds records back finds their faults after those of later ones.
  const auto [file, line] = fault.place();
  if (++bad_.count > 1 && !(file == first_bad_.first && line < first_bad_.second)) return;
  bad_.first = fault.what();
  first_bad_ = {std::string(file), line};
}

void Remarks::finish() {
  for (const auto& [remark, files] : files_by_remark_) {
    if (files > 1) say(std::format("{}: {}", counted(files - 1, "more file"), remark));
  }
  for (const auto& [reason, files] : passed_over_) {
    say(std::format("passed over {} ({}){} {}", counted(files.count, "file"), reason,
                    files.count == 1 ? ":" : "; the first is", files.first));
  }
  if (bad_.count == 0) return;
  const std::string skipped =
      std::format("skipped {}; the first is {}", counted(bad_.count, "bad record"), bad_.first);
  if (!any_good_ && options_.shard.count == 1) throw Error("no record is good: {}", skipped);
  say(skipped);
}

}  // namespace catena
