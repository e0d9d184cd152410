// Cuts the text of a formula into symbols, names and numbers, and points at the place of an error.
#pragma once

#include <string>
#include <string_view>

namespace dyad::cli {

class FormulaScanner {
 public:
  explicit FormulaScanner(std::string_view text);

  // The unread text has no blanks at either end.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // Reads the symbol if it comes next.
  bool take(std::string_view symbol);

  // Reads a name, an op's number such as transform:4, or a word that starts like a number.
  std::string_view take_word();

  // `place` is a part of the text. The message shows the text around it.
  [[noreturn]] void fail(std::string_view place, const std::string& reason) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  [[nodiscard]] std::string_view next_word() const;

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace dyad::cli
