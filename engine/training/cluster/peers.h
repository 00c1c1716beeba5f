#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "store/error.h"

namespace catena {

// Ends a rank that was asked to stop.
class Stopped : public Error {
 public:
  Stopped() : Error("stopped; the same command goes on from the checkpoints") {}
};

// The processes of one job, as one of them sees them. Messages between two keep their order.
class Peers {
 public:
  virtual ~Peers() = default;

  virtual uint32_t rank() const = 0;
  virtual uint32_t size() const = 0;
  // May keep a processor busy until a long message is received.
  virtual void send(uint32_t to, std::string_view message) = 0;
  // Sleeps until there is one.
  virtual std::string receive(uint32_t from) = 0;
};

// Sends the files of a model that has no writer. Their own checksums guard them on the way.
void send_model(Peers& peers, uint32_t to, const std::filesystem::path& model);
// Replaces `model`. The copy is not durable: ask for it again after a crash.
void receive_model(Peers& peers, uint32_t from, const std::filesystem::path& model);

}  // namespace catena
