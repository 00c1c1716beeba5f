#include "engine/model/marks.h"

#include "schema/capnp_prelude.h"
#include "schema/model.capnp.h"
#include "store/catalogue/message.h"

namespace catena {

std::string encode(std::span<const Mark> marks) {
  capnp::MallocMessageBuilder message;
  auto list = message.initRoot<schema::Marks>().initMarks(marks.size());
  for (unsigned i = 0; const Mark& mark : marks) {
    auto to = list[i++];
    to.setLength(mark.length);
    to.setDigest(mark.digest);
    to.setAnchor(mark.anchor);
    to.setHead(mark.head);
    to.setPasses(mark.passes);
    to.setAlias(mark.alias);
    to.setMonth(mark.month);
  }
  return to_bytes(message);
}

std::vector<Mark> decode_marks(std::string_view bytes) {
  if (bytes.empty()) return {};
  Message message(bytes);
  std::vector<Mark> marks;
  for (const auto from : message.root<schema::Marks>().getMarks()) {
    marks.push_back({from.getLength(), from.getDigest(), from.getAnchor(), from.getHead(),
                     from.getPasses(), from.getAlias(), from.getMonth()});
  }
  return marks;
}

}  // namespace catena
