// What callers have compiled in: the ops' ids, their numbers, and their names in dyad.h.
#include <dyad/op_info.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "support/catch.h"

namespace dyad::test {
namespace {

std::vector<std::string> lines_of(const std::string& path) {
  std::ifstream file(std::string(DYAD_SOURCE_DIR) + "/" + path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

// Keeps only the letters and digits, in upper case, so that CopyPws matches COPY_PWS.
std::string squeezed(const std::string& text) {
  std::string kept;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) kept += static_cast<char>(std::toupper(letter));
  }
  return kept;
}

TEST_CASE("the ops keep their released ids and numbers") {
  // A new op adds a line to this file. No line ever changes.
  std::vector<std::string> rows;
  for (const OpInfo& op : all_ops())
    rows.push_back(
        fmt::format("{} {} {} {}", static_cast<int>(op.id), op.name, name_of(op.family), op.op_num));
  CHECK(rows == lines_of("tests/released/ops.txt"));
}

TEST_CASE("dyad.h names every op") {
  std::vector<std::string> named;
  for (const std::string& line : lines_of("include/dyad/op_numbers.h")) {
    if (line.starts_with("  DYAD_OP_")) named.push_back(squeezed(line));
  }
  std::vector<std::string> wanted;
  for (const OpInfo& op : all_ops())
    wanted.push_back(
        squeezed(fmt::format("DYAD_OP_{} DYAD_{}_NAMES {}", op.name, name_of(op.family), op.op_num)));
  std::ranges::sort(named);
  std::ranges::sort(wanted);
  CHECK(named == wanted);
}

}  // namespace
}  // namespace dyad::test
