#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace catena {

// A failure to show the user as it is: it names the file, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

// Data breaks a rule of its format. The message is a clause, for whoever knows the file to
// complete.
class CorruptData : public Error {
 public:
  using Error::Error;
};

// The request itself is wrong, whatever the files hold. Tools exit with 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace catena
