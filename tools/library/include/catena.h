#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Catena for C++17 and later. Texts are UTF-8, or any bytes. Nothing is printed: a failure throws
// std::runtime_error, whose message names the file, the cause and the remedy.
namespace catena::api {

// A tool's options without their dashes, as {{"preset", "paper"}}. A switch has an empty value.
using Options = std::map<std::string, std::string>;

struct Size {
  std::uint64_t categories;
  std::uint64_t edges;
  std::uint64_t episodes;
};

// Creates a model or goes on teaching it, as cattrain does: what it has learned of these files,
// directories and archives is skipped. Throws if the model has another writer.
Size train(const std::filesystem::path& model, const std::vector<std::string>& files,
           const Options& options = {});
// The same from memory. Each text is a document, and is learned even if it was before.
Size train_on_texts(const std::filesystem::path& model, std::vector<std::string> texts,
                    const Options& options = {});

struct Candidate {
  std::string text;
  double score;  // a probability, or without byte counts the paper's summed score
};

struct Score {
  double bits_per_byte;
  double novelty;  // higher is odder
};

struct Evaluation {
  std::uint64_t episodes;
  double matching;  // characters predicted per episode
  double coverage;  // the share of all characters that were predicted
  double accuracy;
  std::optional<double> bits_per_byte;  // if the model has byte counts
  double share_in_training;             // above 0, the scores are too good
};

// The checkpoint that was the latest on opening; training may go on meanwhile. Opening takes the
// same time at any size. Copies are cheap, and any number of threads may share one.
class Model {
 public:
  explicit Model(const std::filesystem::path& path);

  Size size() const;
  // The text's categories, as views into it.
  std::vector<std::string_view> segment(std::string_view text) const;
  // What may stand between two texts, best first.
  std::vector<Candidate> fill(std::string_view left, std::string_view right, int top = 5) const;
  // What to append to finish `words` words, best first. Needs byte counts, as does score().
  std::vector<Candidate> complete(std::string_view prefix, int top = 5, int words = 1) const;
  Score score(std::string_view line) const;
  // As cateval. Takes the options that read input, and "threads".
  Evaluation evaluate(const std::vector<std::string>& files, const Options& options = {}) const;

 private:
  struct Opened;
  std::shared_ptr<const Opened> model_;
};

}  // namespace catena::api
