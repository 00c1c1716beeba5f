#include "engine/api/text_source.h"

#include "store/error.h"

namespace catena {

void check_source(const TextSource& source, const InputOptions& reading) {
  // No files must not mean standard input, which is not a library's to take unasked.
  if (source.files.empty() == !source.texts)
    throw UsageError("give either files, at least one, or texts");
  if (source.texts && !(reading.fields.empty() &&
                        (reading.encoding + reading.months + reading.skip_months).empty()))
    throw UsageError("an encoding, a field or months apply to files; texts are taken as they are");
}

void read_texts(const NextTexts& texts, TextSink& sink) {
  InputProgress progress;
  for (bool more = true; more; sink.tick(progress)) {
    const std::vector<std::string> batch = texts();
    for (const std::string& text : batch) read_one_text(text, progress, sink);
    more = !batch.empty();
  }
}

void read_one_text(std::string_view text, InputProgress& progress, TextSink& sink) {
  constexpr size_t kSliceBytes = 64 << 10;
  static const Document document{"the texts", "", {.piped = true}};
  sink.begin_document(document);
  for (size_t at = 0; at < text.size(); at += kSliceBytes) {
    if (at > 0) sink.tick(progress);
    const std::string_view slice = text.substr(at, kSliceBytes);
    sink.text(slice);
    progress.done += slice.size();
  }
  sink.end_document();
}

}  // namespace catena
