#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers as users type and read them.
namespace catena {

// Each takes all of `text`. Unless that is a value from `least` to `most`, it throws a UsageError
// that begins with `what`, the name of the option or parameter.
uint64_t parse_integer(std::string_view what, std::string_view text, uint64_t least, uint64_t most);
double parse_real(std::string_view what, std::string_view text, double least, double most);
// A number of bytes, such as 4096, 500M, 1.5g or 4 GiB. Units are powers of 1,024.
uint64_t parse_size(std::string_view what, std::string_view text, uint64_t least,
                    uint64_t most = uint64_t{1} << 50);

// In the largest unit that divides it, as "1536M". parse_size reads it back.
std::string size_text(uint64_t bytes);

// 1234567 as "1,234,567".
std::string with_commas(uint64_t number);

}  // namespace catena
