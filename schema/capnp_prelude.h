#pragma once

// Include this before any other header of Cap'n Proto, generated ones too.
//
// Cap'n Proto 0.9.2 does not compile as C++20 or later: capnp/blob.h compares `const char*` with
// kj::StringPtr, and kj/string.h hides those two operators from compilers that have <=>. They must
// be declared between the two headers.

#include <kj/string.h>

namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b.operator==(StringPtr(a)); }
inline bool operator!=(const char* a, const StringPtr& b) { return !(a == b); }
}  // namespace kj

#include <capnp/message.h>
#include <capnp/serialize.h>
