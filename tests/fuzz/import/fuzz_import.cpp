// The input is an export without its compression or checksum, which would hide the rest. Whatever
// the importer accepts must be a model that can learn, and that is still sound afterwards.

#include <algorithm>

#include "engine/learning/learner.h"
#include "engine/upkeep/exchange/importer.h"
#include "engine/upkeep/verify.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace catena;
  auto words = kj::heapArray<capnp::word>(size / sizeof(capnp::word));
  std::copy_n(data, words.asBytes().size(), words.asBytes().begin());

  Importer importer(Store::in_memory());
  MutableModel* model = nullptr;
  try {
    for (const capnp::word* next = words.begin(); next != words.end();) {
      capnp::FlatArrayMessageReader message({next, words.end()});
      const auto item = message.getRoot<schema::ExportItem>();
      if (item.isTrailer()) break;
      importer.take(item);
      next = message.getEnd();
    }
    model = importer.finish();
  } catch (const CorruptData&) {
  } catch (const kj::Exception&) {
  }
  if (model == nullptr) return 0;

  Learner learner(*model);
  for (int line = 0; line < 30; ++line) learner.read("the cat sat on the mat, and the rat ran\n");
  learner.end_document();
  check_model(*model);
  return 0;
}
