#include "engine/text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "store/error.h"

namespace catena::tasks {
namespace {

std::string transformed(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result, text.size());
  UErrorCode status = U_ZERO_ERROR;
  if (const icu::Normalizer2* normalizer = form(status))
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status)) throw Error("cannot normalise a text: {}", u_errorName(status));
  return result;
}

}  // namespace

std::string normalised(std::string_view text) {
  return transformed(icu::Normalizer2::getNFKCInstance, text);
}

std::string case_folded(std::string_view text) {
  return transformed(icu::Normalizer2::getNFKCCasefoldInstance, text);
}

}  // namespace catena::tasks
