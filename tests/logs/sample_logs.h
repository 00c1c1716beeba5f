#pragma once

#include <format>
#include <random>
#include <string>
#include <vector>

namespace catena::test {

// A made-up syslog of kShopKinds kinds of message, with users, hosts and names that vary.
class ShopLog {
 public:
  static constexpr size_t kShopKinds = 7;

  explicit ShopLog(uint64_t seed, std::string month = "Mar")
      : random_(seed), month_(std::move(month)) {}

  std::string message(size_t kind) {
    const std::string user = one_of({"alice", "bob", "carol", "dave", "erin", "frank", "grace"});
    const std::string name =
        one_of({"Ann", "Li", "Omar", "Sara", "Tom", "Zoë", "Raj", "Eva"}) + " " +
        one_of({"Wu", "Khan", "de Vries", "Smith", "Diaz", "Ito", "Roy", "Berg"});
    const uint64_t number = random_() % 9000 + 1;
    switch (kind) {
      case 0:
        return std::format("session opened for user {}", user);
      case 1:
        return std::format("session closed for user {}", user);
      case 2:
        return std::format("order {} placed by {} for delivery", number, name);
      case 3:
        return std::format("GET /orders/{} took {} ms", number, number % 97);
      case 4:
        return number % 2 == 0 ? std::format("sent {} bytes to 10.0.0.{}", number, number % 250)
                               : std::format("sent {} bytes (1.5 KB) to mail.example.org", number);
      case 5:
        return "cache refreshed";
      default:
        return std::format("用户{}登录成功", number);
    }
  }

  std::string line(std::string_view message) {
    ++clock_;
    const std::string host = one_of({"alpha", "beta", "web1"});
    return std::format("{} {:2} 10:{:02}:{:02} {} shop[{}]: {}\n", month_, clock_ / 3600 + 1,
                       clock_ / 60 % 60, clock_ % 60, host, random_() % 30000, message);
  }

  // The kind of each line is added to `kinds`.
  std::string lines(size_t count) {
    std::string text;
    while (count-- > 0) text += line(message(kinds.emplace_back(random_() % kShopKinds)));
    return text;
  }

  std::vector<size_t> kinds;

 private:
  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[random_() % words.size()];
  }

  std::mt19937_64 random_;
  std::string month_;
  uint64_t clock_ = 0;
};

}  // namespace catena::test
