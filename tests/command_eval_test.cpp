// `dyad eval`, and `dyad run` on ops of one and three operands.
#include <dyad/dyad.h>
#include <fmt/format.h>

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
                                       {"12 / 2 / 3 * 2", "4"},
                                       {"2.0 ** -1 ** 2", "0.5"},
                                       {"1 | 6 ^ 3 & 5", "7"},
                                       {"- + -3", "3"},
                                       {"maximum(1, 2,)", "2"},
                                       {"transform:2(7, 2)", "3"},
                                       {"atan2(0, 1) + MAXIMUM(1, 2)", "2"},
                                       {"\t1 +\u00a01\r\n", "2"}}) {
    CHECK(folder.dyad(std::string("eval '") + formula + "'") == value);
  }
}

TEST_CASE_METHOD(Folder, "arithmetic among plain numbers is Python's") {
  CHECK(dyad("eval '10**-3'") == "0.001");
  CHECK(dyad("run pow 10 -3") == "0.001");
  CHECK(dyad("eval 'x * 2**n' x=u8.npy n=-1") == "[0, 3.5, 127.5]");
  CHECK(dyad("eval '6.022 * 10**23'") == "6.0219999999999996e+23");
  CHECK(dyad("eval '(100000000000000000000000001 - 10**26) * 2'") == "2");
  CHECK(dyad("eval '0x100000000000000003 % 16'") == "3");
  CHECK(dyad("eval '1.0 * 1" + std::string(50, '0') + "'") == "1e+50");
  CHECK(dyad("eval '(1 > 2) - (1 < 2)'") == "-1");
  CHECK_THAT(refusal("run multiply 9223372036854775807 4"), says("does not fit"));
}

TEST_CASE_METHOD(Folder, "~ inverts bools and bits") {
  CHECK(dyad("eval 'where(~(x > 1), 0, x)' x=m.npy") == "[[0, 2, 3],\n [4, 5, 6]]");
  CHECK(dyad("eval '~x' x=u8.npy") == "[255, 248, 0]");
  CHECK(dyad("run '~' u8.npy") == "[255, 248, 0]");
  CHECK(dyad("eval '-~2**2 * 3'") == "15");
}

TEST_CASE("a syntax error points at its column") {
  const Folder folder;
  CHECK(folder.refusal("eval 'x + * 2' x=1") ==
        "dyad: column 5 of the formula: expected a number, a name or (, but found '*'\n  x + * 2\n      ^");
  for (const auto& [formula, message] :
       {std::pair{"(x + 1", "column 7 of the formula: expected an operator or ), but the formula ends"},
        {"-x + y", "column 6 of the formula: y has no value; add y=FILE"},
        {"1 + sqtr(x)", "column 5 of the formula: unknown function 'sqtr' (did you mean sqrt?)"},
        {"x \u2212 1",
         "column 3 of the formula: expected an operator, but found '\u2212'; that character is neither"},
        {"x\u00b2", "column 2 of the formula: expected an operator, but found '\u00b2'"},
        {"x + \xff", "column 5 of the formula: expected a number"},
        {"np.exp(x)", "leave out 'np.'"},
        {"not x", "write ~"},
        {"1 if x else 2", "write where(condition, a, b)"},
        {"(x, 1)", "expected an operator or ), but found ','"},
        {"x)", "expected an operator, but found ')'"},
        {"exp()", "expected a number, a name or (, but found ')'"},
        {"float32(x, 1)", "too many arguments"},
        {"axpy(x, 1, x)", "an extra parameter must be a number"},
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
  CHECK_THAT(folder.refusal("eval x + 1 x=1"), says("quote the whole formula"));
  CHECK_THAT(folder.refusal("eval x x=1 x=2"), says("x is given a value twice"));
}

TEST_CASE_METHOD(Folder, "a name is any identifier of Python") {
  CHECK(dyad("eval '(x - μ) / σ' x=u8.npy μ=1.0 σ=2") == "[-0.5, 3, 127]");
  CHECK(dyad("eval 'Δt*温度_2+скорость' Δt=2 温度_2=3 скорость=4") == "10");
  // Keyboards differ in which of two equal spellings they give.
  for (const auto& [one, other] :
       {std::pair{"\u00b5", "\u03bc"}, {"\u03d5", "\u03c6"}, {"\u00e9t\u00e9", "e\u0301te\u0301"}}) {
    CHECK(dyad(fmt::format("eval '{0} + {1}' {0}=2", one, other)) == "4");
    CHECK_THAT(refusal(fmt::format("eval 1 {}=1 {}=2", one, other)), says("is given a value twice"));
  }
  CHECK(dyad("eval 'X - x' x=1 '' ' ' X=3") == "2");
  CHECK_THAT(refusal("eval 1 x₁=1"), says("'x₁' cannot be a name because of '₁'"));
  CHECK_THAT(refusal("eval 1 2x=1"), says("because of '2'"));
  CHECK_THAT(refusal("eval '温度 × 2' 温度=1"), says("column 4") && says("\n  温度 × 2\n       ^"));
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

// Linux passes a program no word of over 128 KiB.
TEST_CASE_METHOD(Folder, "the longest formulas need little stack and little time") {
  const auto line_for = [&](const std::string& formula) {
    write("formula", formula);
    return R"--(eval "$(<formula)" x=u8.npy)--";
  };
  const std::string limits = "ulimit -s 1024 -t 20;";
  CHECK(dyad(line_for(repeated("(", 60'000) + "x" + repeated(")", 60'000)), limits) == "[0, 7, 255]");
  CHECK(dyad(line_for(repeated("- ", DYAD_MAX_STEPS - 1) + "x"), limits) == "[0, 249, 1]");
  CHECK(dyad(line_for("x" + repeated("**1", DYAD_MAX_STEPS)), limits) == "[0, 7, 255]");
  CHECK(dyad(line_for("0" + repeated("+1", DYAD_MAX_STEPS) + repeated(" ", 100'000)), limits) == "10000");
  CHECK_THAT(refusal(line_for("x" + repeated("+1", 60'000)), limits), says("up to 10000 steps"));
  CHECK_THAT(refusal(line_for(repeated("~", 120'000) + "x"), limits), says("up to 10000 steps"));
  CHECK(dyad(R"--(eval "0$(printf +a%d {1..1000})" a{1..1000}=m.npy)--", limits) ==
        "[[1000, 2000, 3000],\n [4000, 5000, 6000]]");
  CHECK_THAT(refusal("eval a1 a{1..50000}=1", "ulimit -t 20;"), says("up to 1000 inputs"));
  const std::string message = refusal(line_for(repeated("(", 120'000)), limits);
  CHECK_THAT(message, says("column 120001 of the formula"));
  CHECK(message.size() < 300);
}

TEST_CASE_METHOD(Folder, "a suggestion mends a slip, and never names another function") {
  CHECK_THAT(refusal("eval 'sigmod(1)'"), says("did you mean"));
  // Once the library has one of these functions, the call succeeds.
  for (const char* name : {"log10", "log2", "log3", "exp2", "exp10", "tan", "sinh", "cosh", "asin", "atan",
                           "arctan", "sign", "square", "trunc", "sinc", "erfcx", "lgamma"})
    CHECK_THAT(shell(fmt::format("dyad eval '{}(1)' || true", name)), !says("did you mean"));
}

TEST_CASE_METHOD(Folder, "a formula has NumPy's reductions") {
  for (const auto& [formula, value] :
       {std::pair{"sum(x)", "21"},
        {"prod(x, axis=0)", "[4, 10, 18]"},
        {"mean(x, axis=-1, keepdims=True)", "[[2],\n [5]]"},
        {"var(x, ddof=1, axis=(0, 1),)", "3.5"},
        {"std(x, axis=(0,))", "[1.5, 1.5, 1.5]"},
        {"max(x, axis=None) - min(x, keepdims=False)", "5"},
        {"argmax(x, axis=1) + argmin(-x)", "[7, 7]"},
        {"any(x > 5, axis=1) ^ all(x > 0)", "[true, false]"},
        {"sum(x, axis=())", "[[1, 2, 3],\n [4, 5, 6]]"},
        {"sum((x - mean(x, axis=0)) ** 2, axis=-1)", "[6.75, 6.75]"},
        {"x - max(x, axis=1, keepdims=true)", "[[-2, -1, 0],\n [-2, -1, 0]]"}}) {
    CHECK(dyad(fmt::format("eval '{}' x=m.npy", formula)) == value);
  }
  CHECK(dyad("eval 'sum(sum) + axis' sum=u8.npy axis=1") == "263");
}

TEST_CASE_METHOD(Folder, "a mistake in a reduction is refused") {
  for (const auto& [formula, message] :
       {std::pair{"max(x, 0)",
                  "column 8 of the formula: max takes one operand, and then axis= or keepdims=; for two "
                  "operands, write maximum"},
        {"var(x, dim=0)", "var takes one operand, and then axis=, keepdims= or ddof="},
        {"sum(x, ddof=1)", "sum takes one operand"},
        {"sum(x, axis)", "expected =, but found ')'"},
        {"sum(x, axis=0, axis=1)", "column 16 of the formula: axis is given twice"},
        {"sum(x, axis=0.5)", "column 13 of the formula: '0.5' is not the number of an axis"},
        {"sum(x, axis=(0, x))", "'x' is not the number of an axis"},
        {"sum(x, axis=(0 1))", "expected a comma or ), but found '1'"},
        {"sum(x, axis=4294967296)", "is not the number of an axis"},
        {"sum(x, axis=1 + 1)", "expected a comma or ), but found '+'"},
        {"sum(x, axis=(", "but the formula ends"},
        {"sum(x, keepdims=2)", "expected True or False"},
        {"var(x, ddof=nan)", "ddof is 'nan', but must be a number"},
        {"sum(x, axis=2)", "axis 2"},
        {"sum(x, axis=(1, -1))", "axis"}}) {
    CHECK_THAT(refusal(fmt::format("eval '{}' x=m.npy", formula)), says(message));
  }
}

TEST_CASE_METHOD(Folder, "the command runs a reduction") {
  CHECK(dyad("run sum u8.npy") == "262");
  CHECK(dyad("run max --axis -1 m.npy") == "[3, 6]");
  CHECK(dyad("run var m.npy --axis -2,1 --keepdims --ddof 1") == "[[3.5]]");
  dyad("run mean m.npy --axis 0 -o means.npy");
  CHECK(dyad("run subtract m.npy means.npy") == "[[-1.5, -1.5, -1.5],\n [1.5, 1.5, 1.5]]");
  CHECK_THAT(refusal("run max m.npy 0"),
             says("max takes one operand, and its axes after --axis; for two operands, write maximum"));
  CHECK_THAT(refusal("run min 1 2"), says("write minimum"));
  CHECK_THAT(refusal("run sum m.npy 0"), says("after --axis") && !says("two operands"));
  CHECK_THAT(refusal("run sum m.npy --axis x"), says("'x' is not the number of an axis"));
  CHECK_THAT(refusal("run sum m.npy --ddof 1"), says("sum takes no ddof"));
  CHECK_THAT(refusal("run sum m.npy --extra 1"), says("give its axes with --axis"));
  CHECK_THAT(refusal("run exp m.npy --keepdims"), says("only for a reduction"));
  CHECK_THAT(dyad("ops"), says("  std(a, axis=None, keepdims=False, ddof=0)\n"));
  CHECK_THAT(dyad("run --help"), says("argmin"));
}

TEST_CASE_METHOD(Folder, "an array wraps when it is converted, but a plain integer must fit") {
  for (const char* line : {"eval 'int8(300)'", "eval 'int8(100 * x)' x=3", "eval 300 --dtype int8",
                           "run add 200 100 --dtype int8", "run CopyPws 0 300 --dtype int8"})
    CHECK_THAT(refusal(line), says("300 does not fit in int8"));
  CHECK_THAT(refusal("eval 'uint64(-1)'"), says("-1 does not fit in uint64"));
  CHECK_THAT(refusal("eval 'int64(2**63)'"), says("9223372036854775808 does not fit in int64"));
  CHECK(dyad("eval 'int8(-128)'") == "-128");
  CHECK(dyad("eval 'uint64(2**64 - 1)'") == "18446744073709551615");
  CHECK(dyad("eval 'bool(300)'") == "true");
  CHECK(dyad("eval 'int8(300.5)'") == "127");
  CHECK(dyad("eval 'int8(int16(300))'") == "44");
  CHECK(dyad("eval 'int8(b)' b=u8.npy") == "[0, 7, -1]");
}

TEST_CASE("the command runs ops of one and three operands") {
  const Folder folder;
  CHECK(folder.dyad("run sqrt 6.25") == "2.5");
  CHECK(folder.dyad("run where u8.npy m.npy -1") == "[[-1, 2, 3],\n [-1, 5, 6]]");
  CHECK_THAT(folder.refusal("run exp 1 2"), says("exp takes one operand"));
}

}  // namespace
}  // namespace dyad::test
