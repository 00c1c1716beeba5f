#pragma once

// Precompiled once for each set of flags, since parsing these takes most of a small file's compile
// time. Every file still includes what it uses.

#include <format>

// Instantiating std::format costs 2.5 s in each file that calls it. libstdc++ 16 avoids that with
// this same declaration, but only in C++20. precompiled.cpp holds the one instance.
#if _GLIBCXX_RELEASE == 16
#define CATENA_FORMAT_INSTANCE                                             \
  std::__format::_Sink_iter<char> std::__format::__do_vformat_to<char, 1>( \
      std::__format::_Sink_iter<char>, std::string_view, std::format_context&)
extern template CATENA_FORMAT_INSTANCE;
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>
