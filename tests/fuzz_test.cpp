// Replays the inputs that the fuzzers have kept.
#include "fuzz/fuzz.h"

#include <filesystem>
#include <fstream>

#include "support/catch.h"

namespace dyad::test {
namespace {

TEST_CASE("the fuzzers' inputs break no promise") {
  for (const auto& [name, target] :
       {std::pair{"shape_info", &fuzz::shape_info}, {"program", &fuzz::program}, {"npy", &fuzz::npy}}) {
    // One input a line, in hexadecimal.
    std::ifstream file(std::filesystem::path(DYAD_SOURCE_DIR "/tests/fuzz/inputs") /
                       (std::string(name) + ".hex"));
    std::array<int, 2> outcomes{};
    for (std::string line; std::getline(file, line);) {
      std::vector<uint8_t> input;
      for (size_t at = 0; at < line.size(); at += 2)
        input.push_back(static_cast<uint8_t>(std::stoi(line.substr(at, 2), nullptr, 16)));
      ++outcomes[target(input) ? 1 : 0];
    }
    INFO(name);
    CHECK(outcomes[0] > 0);
    CHECK(outcomes[1] > 0);
  }
}

}  // namespace
}  // namespace dyad::test
