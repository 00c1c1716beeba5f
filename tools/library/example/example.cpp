#include <catena.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: example MODEL TRAINING_FILE HELD_OUT_FILE");
  catena::api::train(argv[1], {argv[2]}, {{"memory", "1G"}});
  catena::api::train_on_texts(argv[1], {"A text from memory.", "And another."});

  const catena::api::Model model(argv[1]);
  std::cout << "categories: " << model.size().categories << '\n';
  std::cout << "coverage: " << model.evaluate({argv[3]}).coverage << '\n';
  std::cout << "novelty: " << model.score("I am very glad").novelty << '\n';
  for (const std::string_view category : model.segment("I am very glad"))
    std::cout << "segment: " << category << '\n';
  for (const auto& [text, score] : model.complete("I am very gl", 1))
    std::cout << "complete: " << text << '\n';
  for (const auto& [text, score] : model.fill("I am very ", " to see you", 1))
    std::cout << "fill: " << text << '\n';
} catch (const std::runtime_error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
