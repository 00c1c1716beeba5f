#include "engine/model/fingerprints.h"

#include "schema/capnp_prelude.h"
#include "schema/model.capnp.h"
#include "store/catalogue/message.h"

namespace catena {

std::string encode(std::span<const Fingerprint> fingerprints) {
  capnp::MallocMessageBuilder message;
  auto list = message.initRoot<schema::Fingerprints>().initList(fingerprints.size());
  for (unsigned i = 0; const Fingerprint& from : fingerprints) {
    auto to = list[i++];
    to.setLength(from.length);
    to.setDigest(from.digest);
    to.setPrefixDigest(from.prefix_digest);
    to.setStartDigest(from.start_digest);
    to.setPasses(from.passes);
    to.setAlias(from.alias);
    to.setMonth(from.month);
  }
  return to_bytes(message);
}

std::vector<Fingerprint> decode_fingerprints(std::string_view bytes) {
  if (bytes.empty()) return {};
  Message message(bytes);
  std::vector<Fingerprint> fingerprints;
  for (const auto from : message.root<schema::Fingerprints>().getList()) {
    fingerprints.push_back({from.getLength(), from.getDigest(), from.getPrefixDigest(),
                            from.getStartDigest(), from.getPasses(), from.getAlias(),
                            from.getMonth()});
  }
  return fingerprints;
}

}  // namespace catena
