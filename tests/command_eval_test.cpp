// `dyad eval`, and `dyad run` on ops of one and three operands.
#include "support/catch.h"
#include "support/folder.h"

namespace dyad::test {
namespace {

TEST_CASE("the command evaluates a formula over files and numbers") {
  const Folder folder;
  CHECK(folder.dyad("eval 'where(x > 3, x ** 2, 6 / y)' x=m.npy y=4") == "[[1.5, 1.5, 1.5],\n [16, 25, 36]]");
  CHECK(folder.dyad("eval 'b / 2' b=u8.npy") == "[0, 3.5, 127.5]");
  CHECK(folder.dyad("eval 'h * (1 - rate)' h=h.npy rate=-1") == "[inf, 0.2]");
  CHECK(folder.dyad("eval '-int16(b)' b=u8.npy") == "[0, -7, -255]");
  CHECK(folder.dyad("eval 'axpy(b, 1, -2.5e0)' b=u8.npy --dtype float32") == "[1, -16.5, -636.5]");
  folder.dyad("eval 'x + 1' x=- -o out.npy < u8.npy");
  CHECK(folder.dyad("eval x x=out.npy") == "[1, 8, 0]");
  CHECK(folder.dyad("eval 1 x=missing.npy") == "1");
}

TEST_CASE("a formula's operators are Python's") {
  const Folder folder;
  for (const auto& [formula, value] : {std::pair{"-2 ** 2", "-4"},
                                       {"2 ** 3 ** 2", "512"},
                                       {"2.0 ** -1 * 4", "2"},
                                       {"1 - 2 - 3", "-4"},
                                       {"-7 // 2 + -7 % 2", "-3"},
                                       {"1 + 1 << 2 | 1", "9"},
                                       {"(1 < 2) & (2 <= 1)", "false"},
                                       {"0x1e+1", "31"},
                                       {"1e+1-.5", "9.5"},
                                       {"atan2(0, 1) + MAX(1, 2)", "2"},
                                       {"\t1 +\u00a01\r\n", "2"}}) {
    CHECK(folder.dyad(std::string("eval '") + formula + "'") == value);
  }
}

TEST_CASE("a syntax error points at its column") {
  const Folder folder;
  CHECK(folder.refusal("eval 'x + * 2' x=1") ==
        "dyad: column 5 of the formula: expected a number, a name or (, but found '*'\n  x + * 2\n      ^");
  for (const auto& [formula, message] :
       {std::pair{"(x + 1", "column 7 of the formula: expected an operator or ), but the formula ends"},
        {"-x + y", "column 6 of the formula: y has no value; add y=FILE"},
        {"1 + sqr(x)", "column 5 of the formula: unknown op 'sqr' (did you mean Sqrt?)"},
        {"x \u2212 1",
         "column 3 of the formula: expected an operator, but found '\u2212'; a formula has only ASCII"},
        {"x = 1", "a comparison is =="},
        {"0 < x < 1", "column 7 of the formula: comparisons do not chain"},
        {"x and 1", "write & or |"},
        {"1,5 * x", "column 2"},
        {"2x", "'2x' is not a number"},
        {"where(x, 1)", "where takes 3 operands, but got 2"},
        {"exp(x, 1)", "too many arguments"},
        {"", "column 1"}}) {
    CHECK_THAT(folder.refusal(std::string("eval '") + formula + "' x=1"), says(message));
  }
  CHECK_THAT(folder.refusal("eval '" + std::string(50'000, '(') + "'"), says("nested over 200 deep"));
  CHECK_THAT(folder.refusal("eval x + 1 x=1"), says("quote the whole formula"));
  CHECK_THAT(folder.refusal("eval x x=1 x=2"), says("x is given a value twice"));
}

TEST_CASE("the command runs ops of one and three operands") {
  const Folder folder;
  CHECK(folder.dyad("run sqrt 6.25") == "2.5");
  CHECK(folder.dyad("run where u8.npy m.npy -1") == "[[-1, 2, 3],\n [-1, 5, 6]]");
  CHECK_THAT(folder.refusal("run exp 1 2"), says("exp takes one operand"));
}

}  // namespace
}  // namespace dyad::test
