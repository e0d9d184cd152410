// The dyad command, run as a user runs it.
#include <dyad/any_calls.h>
#include <dyad/npy.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ops/promotion.h>

#include <map>

#include "support/catch.h"
#include "support/folder.h"
#include "support/job.h"

namespace dyad::test {
namespace {

using enum DType;

TEST_CASE_METHOD(Folder, "the command takes ops by name and number, and numbers as operands") {
  for (const char* op : {"Pow", "pow", "POW", "transform:4", "0:4", "transform 4"}) {
    CHECK(dyad(fmt::format("run {} m.npy 2", op)) == "[[1, 4, 9],\n [16, 25, 36]]");
  }
  CHECK(dyad("run floor_div -7 2") == "-4");
  CHECK(dyad("run Divide -.5 -inf") == "0");
  CHECK(dyad("run Ldexp 1.5 -2") == "0.375");
  CHECK(dyad("run IntAnd u8.npy 0x0f") == "[0, 7, 15]");
  CHECK(dyad("run Subtract 18446744073709551615 1") == "18446744073709551614");
  CHECK(dyad("run Xor true false") == "true");
  CHECK(dyad("run Axpy 2 1 --extra -3") == "-5");
  CHECK(dyad("run CompareAndReplace u8.npy 9 --extra -1,0,8,0") == "[9, 9, 255]");
  CHECK(dyad("run atan2 1 0") == "1.5707963267948966");
  CHECK(dyad("run transform:16 1 0") == "0");
}

TEST_CASE_METHOD(Folder, "a number does not widen an array, and is not narrowed to it") {
  CHECK(dyad("run Divide h.npy 100000") == "[0.6, 1e-06]");
  CHECK(dyad("run Add u8.npy 1") == "[1, 8, 0]");
  CHECK(dyad("run Add u8.npy 0.5") == "[0.5, 7.5, 255.5]");
  CHECK(dyad("run Add u8.npy 1 --dtype int16") == "[1, 8, 256]");
  CHECK(dyad("run Ldexp u8.npy -1") == "[0, 3.5, 127.5]");
  CHECK(dyad("run GreaterThan u8.npy -6") == "[true, true, true]");
  CHECK(dyad("run LessThan 18446744073709551615 18446744073709551616") == "true");
  CHECK_THAT(refusal("run Add u8.npy 300"), says("300 does not fit in uint8"));
}

TEST_CASE("result types follow NumPy 2") {
  for (const auto& [a, b, result] : std::initializer_list<Types>{{Bool, Int8, Int8},
                                                                 {UInt8, Int8, Int16},
                                                                 {UInt32, Int16, Int64},
                                                                 {UInt64, Int8, Float64},
                                                                 {UInt64, UInt8, UInt64},
                                                                 {UInt8, Float16, Float16},
                                                                 {Int8, BFloat16, BFloat16},
                                                                 {Int16, Float16, Float32},
                                                                 {Int16, Float32, Float32},
                                                                 {Int32, Float16, Float64},
                                                                 {Int64, Float32, Float64},
                                                                 {Float16, BFloat16, Float32},
                                                                 {Float32, Float64, Float64}}) {
    CHECK(promote(a, b) == result);
    CHECK(promote(b, a) == result);
  }
  CHECK(result_type(op_of(OpId::Ldexp), Float16, Int64) == Float16);
  CHECK(result_type(op_of(OpId::Atan2), Int8, Int8) == Float64);
  CHECK(result_type(op_of(OpId::ShiftLeft), Int8, Int64) == Int8);
}

TEST_CASE_METHOD(Folder, "the command reads every form of .npy") {
  const auto shown = [&](const std::string& contents) {
    write("in.npy", contents);
    return dyad("run CopyPws false in.npy");
  };
  const std::string data = bytes_of<int16_t>({1, 2, 3, 4});
  for (const char version : {'\1', '\2', '\3'})
    CHECK(shown(npy_file(npy_dictionary("<i2", "(2, 2)"), data, version)) == "[[1, 2],\n [3, 4]]");
  CHECK(shown(npy_file(npy_dictionary("<i2", "(2, 2)", "True"), data)) == "[[1, 3],\n [2, 4]]");
  CHECK(shown(npy_file(npy_dictionary(">i2", "(4,)"), data)) == "[256, 512, 768, 1024]");
  CHECK(shown(npy_file(npy_dictionary("<i2", "()"), data)) == "1");
  CHECK(shown(npy_file(npy_dictionary("int16", "()"), data)) == "1");
  CHECK(shown(npy_file(npy_dictionary("<f8", "(3, 0)"), "")) == "[]");
  CHECK(shown(npy_file(npy_dictionary("|b1", "(2,)"), data)) == "[true, false]");
  CHECK(shown(npy_file(npy_dictionary("<V2", "(1,)"), bytes_of<uint16_t>({0x3fc0}))) == "[1.5]");
  CHECK(shown(npy_file(npy_dictionary("<?2", "(1,)"), bytes_of<uint16_t>({0x3fc0}))) == "[1.5]");
  CHECK(shown(npy_file("{u'descr': u'<h', u'fortran_order': False, u'shape': (2,)}", data)) == "[1, 2]");
  CHECK(shown(npy_file("{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"=i2\"}\n", data)) ==
        "[[1, 2]]");
  CHECK(shown(npy_file(npy_dictionary("|u1", "(2000,)"), std::string(2000, '\5'))) ==
        "[5, 5, 5, ..., 5, 5, 5]");
}

TEST_CASE_METHOD(Folder, "the command writes standard .npy, also over an input") {
  dyad("run Multiply m.npy u8.npy -o m.npy");
  std::string padded = npy_dictionary("<f4", "(2, 3)");
  padded.resize(117, ' ');
  CHECK(read("m.npy") == npy_file(padded + '\n', bytes_of<float>({0, 14, 765, 0, 35, 1530})));
}

TEST_CASE_METHOD(Folder, "an unusable file is named with its cause, and the output stays") {
  write("out.npy", read("u8.npy"));
  const std::string good = read("m.npy");
  for (const auto& [contents, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "it is empty"},
           {"1,2,3\n", "not a .npy file"},
           {"PK\3\4 archive", ".npz archive"},
           {npy_file(npy_dictionary("<f4", "()"), "", 4), "format version 4"},
           {npy_file(npy_dictionary("|O", "(1,)"), "pickle"), "Python objects"},
           {npy_file(npy_dictionary("<c8", "(1,)"), "12345678"), "complex numbers"},
           {npy_file(npy_dictionary("<U3", "(0,)"), ""), "strings"},
           {npy_file("{'descr': [('a', '<i4')]}", ""), "named fields"},
           {npy_file("{'descr': '<f4'}", ""), "the keys 'descr', 'fortran_order' and 'shape'"},
           {npy_file(npy_dictionary("<f4", "(-1,)"), ""), "an extent from 0"},
           {npy_file(npy_dictionary("<f4", "(1000000000000,)"), "1234"),
            "takes 4000000000000 bytes, but 4 follow"},
           {npy_file(npy_dictionary("<f4", "(4294967296, 4294967296)"), ""), "too large"},
       }) {
    write("bad.npy", contents);
    CHECK_THAT(refusal("run Add bad.npy 1 -o out.npy"), says("cannot read bad.npy: ") && says(cause));
  }
  for (size_t length = 1; length < good.size(); length += 5) {
    write("bad.npy", good.substr(0, length));
    CHECK_THAT(refusal("run Add 1 bad.npy -o out.npy"), says("truncated"));
  }
  CHECK_THAT(refusal("run Add missing.npy 1 -o out.npy"), says("missing.npy: No such file"));
  CHECK_THAT(refusal("run Add . 1 -o out.npy"), says("Is a directory"));
  CHECK(read("out.npy") == read("u8.npy"));
}

TEST_CASE_METHOD(Folder, "a failed write leaves the old output and no other file") {
  write("out.npy", read("u8.npy"));
  write("long.npy", npy_file(npy_dictionary("|u1", "(9000,)"), std::string(9000, '\5')));
  const auto files = file_names();
  CHECK_THAT(refusal("run Add long.npy 1 -o out.npy", "ulimit -f 1;"),
             says("cannot write out.npy: File too large"));
  CHECK_THAT(refusal("run Add 1 1 -o nowhere/out.npy"), says("cannot write nowhere/out.npy: No such file"));
  CHECK(read("out.npy") == read("u8.npy"));
  CHECK(file_names() == files);
}

TEST_CASE_METHOD(Folder, "under a 1 GiB cap, what fits runs and what does not is refused", "[capped]") {
  const std::string cap = "ulimit -v 1048576;";
  write("out.npy", read("u8.npy"));
  write("column.npy", npy_file(npy_dictionary("|u1", "(40000, 1)"), std::string(40000, '\5')));
  write("row.npy", npy_file(npy_dictionary("|u1", "(40000,)"), std::string(40000, '\5')));
  write("short.npy", npy_file(npy_dictionary("|u1", "(15000,)"), std::string(15000, '\5')));
  write("liar.npy", npy_file(npy_dictionary("<f8", "(1000000000,)"), "1234"));
  CHECK_THAT(refusal("run Add column.npy row.npy -o out.npy", cap),
             says("not enough memory for a uint8 array of shape (40000, 40000)"));
  CHECK_THAT(refusal("run Add liar.npy 1 -o out.npy", cap), says("truncated"));
  CHECK_THAT(refusal("run Add /dev/stdin 1 -o out.npy", cap + "cat liar.npy |"), says("not enough memory"));
  CHECK(read("out.npy") == read("u8.npy"));
  CHECK_THAT(dyad("run Add column.npy short.npy", cap), says("[10, 10, 10, ..., 10, 10, 10]]"));
}

TEST_CASE_METHOD(Folder, "paths may hold spaces and accents") {
  dyad("run Add u8.npy 1 -o 'ré sultat.npy'");
  CHECK(dyad("run Add 'ré sultat.npy' 1") == "[2, 9, 1]");
}

TEST_CASE_METHOD(Folder, "a file's name stays as it is typed") {
  for (const char* name : {"-1", "-inf", "-1,2", "[a,b]", "ops", "a:b"}) {
    CAPTURE(name);
    dyad(fmt::format("run Add 1 2 -o '{}'", name));
    dyad(fmt::format("run Add './{0}' 1 --output '{0}'", name));
    CHECK(read(name).ends_with(bytes_of<int64_t>({4})));
  }
  CHECK(dyad("run Add '[a,b]' ops") == "8");
  CHECK(dyad("run Add -1,2 -1") == "3");
  CHECK_THAT(refusal("run Add 1 2 -o ''"), says("-o has an empty name"));
}

TEST_CASE_METHOD(Folder, "words and numbers may come from a Windows file or a web page") {
  for (const char* number :
       {"-1.5\r", "-1.5 ", " -1.5\t", "-1.5\r\n", "\ufeff-1.5", "-1.5\u00a0", "\u22121.5"}) {
    CAPTURE(number);
    CHECK(dyad(fmt::format("run Add '{}' 1", number)) == "-0.5");
    CHECK(dyad(fmt::format("run Axpy 2. 1 --extra '{}'", number)) == "-2");
  }
  CHECK(dyad("run Add '9007199254740993\r' 'true\r'") == "9007199254740994");
  CHECK(dyad("run 'Add\r' 1 2 --dtype 'int8\r' --device 'CPU\r'") == "3");
  for (const char* number : {"1,5", "1,234.5", "1 000", "1.5f", "50%", "\"2\"", "1.5.2"})
    CHECK_THAT(refusal(fmt::format("run Add '{}' 1", number)), says("neither a number nor a file"));
  CHECK_THAT(refusal("run Add 'm.npy\r' 1"), says("'m.npy\\r'") && says("line end"));
  CHECK_THAT(refusal("run Add '' 1"), says("an operand is empty"));
  CHECK_THAT(refusal("run Add 01.npy 1"), says("No such file"));
}

TEST_CASE_METHOD(Folder, "a name or an operator means what it means in NumPy, in run and in eval") {
  write("x.npy", npy_file(npy_dictionary("<i4", "(5,)"), bytes_of<int32_t>({-7, 0, 1, 4, 6})));
  struct Row {
    std::string_view symbol;
    std::vector<const char*> names;
    const char* result;
  };
  for (const Row& row : std::initializer_list<Row>{
           {"+", {"add"}, "[-3, 4, 5, 8, 10]"},
           {"-", {"subtract"}, "[-11, -4, -3, 0, 2]"},
           {"*", {"multiply"}, "[-28, 0, 4, 16, 24]"},
           {"/", {"divide", "Divide", "DIVIDE", "true_divide"}, "[-1.75, 0, 0.25, 1, 1.5]"},
           {"//", {"floor_divide", "FloorDiv"}, "[-2, 0, 0, 1, 1]"},
           {"%", {"remainder", "Remainder", "mod", "Mod"}, "[1, 0, 1, 0, 2]"},
           {"**", {"pow", "power"}, "[2401, 0, 1, 256, 1296]"},
           {"&", {"bitwise_and", "transform:30"}, "[0, 0, 0, 4, 4]"},
           {"|", {"bitwise_or"}, "[-3, 4, 5, 4, 6]"},
           {"^", {"bitwise_xor"}, "[-3, 4, 5, 0, 2]"},
           {"<<", {"left_shift", "shiftLeft"}, "[-112, 0, 16, 64, 96]"},
           {">>", {"right_shift", "shift_right"}, "[-1, 0, 0, 0, 0]"},
           {"==", {"equal"}, "[false, false, false, true, false]"},
           {"!=", {"not_equal"}, "[true, true, true, false, true]"},
           {"<", {"less"}, "[true, true, true, false, false]"},
           {"<=", {"less_equal"}, "[true, true, true, true, false]"},
           {">", {"greater"}, "[false, false, false, false, true]"},
           {">=", {"greater_equal"}, "[false, false, false, true, true]"},
           {"", {"logical_and", "LogicalAnd"}, "[true, false, true, true, true]"},
           {"", {"fmod", "transform:23"}, "[-3, 0, 1, 0, 2]"},
           {"", {"transform:2"}, "[-1, 0, 0, 1, 1]"},
           {"", {"transform:14"}, "[1, 0, 1, 0, -2]"},
           {"", {"maximum", "MAX_PAIRWISE"}, "[4, 4, 4, 4, 6]"},
       }) {
    for (const char* name : row.names) {
      CAPTURE(name);
      CHECK(dyad(fmt::format("run {} x.npy 4", name)) == row.result);
      CHECK(dyad(fmt::format("eval '{}(x, 4)' x=x.npy", name)) == row.result);
    }
    if (row.symbol.empty()) continue;
    CHECK(dyad(fmt::format("run '{}' x.npy 4", row.symbol)) == row.result);
    CHECK(dyad(fmt::format("eval 'x {} 4' x=x.npy", row.symbol)) == row.result);
  }
}

TEST_CASE_METHOD(Folder, "every function of NumPy's table works in run and in eval") {
  for (const NumPyFunction& function : numpy_functions()) {
    CAPTURE(function.name);
    const AnyArray x = load_npy(path("u8.npy"));
    const std::vector<ArrayOrNumber> operands(function.arity, x);
    const std::string wanted = evaluate(function.function, operands).to_string();
    CHECK(dyad(fmt::format("run {} {}", function.name,
                           fmt::join(std::vector<std::string>(function.arity, "u8.npy"), " "))) == wanted);
    CHECK(dyad(fmt::format("eval '{}({})' x=u8.npy", function.name,
                           fmt::join(std::vector<std::string>(function.arity, "x"), ", "))) == wanted);
    CHECK_THAT(dyad("ops"), says(fmt::format(" {}(a", function.name)));
  }
}

TEST_CASE_METHOD(Folder, "an extra that would lose digits is refused") {
  for (const char* call : {"run Axpy 1 0 --extra -9007199254740993",
                           "run Axpy 1.0 0 --extra 9007199254740993", "eval 'axpy(1, 0, -9007199254740993)'"})
    CHECK_THAT(refusal(call), says("9007199254740993 would be rounded"));
  CHECK(dyad("run CompareAndSet 5 9007199254740994 --extra 9007199254740994,0,0,10") == "9007199254740994");
  CHECK(dyad("run Axpy 1 0 --extra 9007199254740993.0") == "9007199254740992");
  for (const char* call : {"run Axpy u8.npy 1 --extra 0.5", "eval 'axpy(x, 1, 0.5)' x=u8.npy"})
    CHECK_THAT(refusal(call), says("0.5"));
  CHECK(dyad("run Axpy u8.npy 1 --extra 0.5 --dtype float32") == "[1, 4.5, 128.5]");
}

TEST_CASE_METHOD(Folder, "a likely mistake is refused, and nothing is written") {
  for (const auto& [call, cause] :
       {std::pair{"run divide u8.npy 2 --dtype int32", "int32"},
        {"eval 'x * 0.5' x=u8.npy --dtype uint8", "uint8"},
        {"run pow u8.npy -1", "negative"},
        {"eval '(x > 2) - (x < 2)' x=m.npy", "bool"},
        {"eval 'r ^ 2' r=m.npy", "**"},
        {"run '&' m.npy 1", "m.npy is float32"},
        {"eval '~r' r=m.npy", "float32"},
        {"eval 'a + μ' a=m.npy μ=h.npy", "a has shape (2, 3) and μ has shape (2,)"},
        {"run add 1 2 --strict", "--strict"}}) {
    CHECK_THAT(refusal(fmt::format("{} -o out.npy", call)), says(cause));
  }
  CHECK_FALSE(exists(path("out.npy")));
}

TEST_CASE_METHOD(Folder, "an output that is named like another format is refused before any input is read") {
  const auto files = file_names();
  for (const char* name : {"out.csv", "out.TXT", "out.npz", "out.npz:z", "out.npz:z.npy", "out.npy.gz"}) {
    CHECK_THAT(refusal(fmt::format("run Add missing.npy 2 -o {}", name)),
               says(fmt::format("{} is named like another format", name)));
    CHECK_THAT(refusal(fmt::format("eval x x=missing.npy -o {}", name)), says("another format"));
  }
  CHECK_THAT(refusal("run Add 1 2 -o 'out.npy\r'"), says("the output's name, 'out.npy\\r'"));
  CHECK(file_names() == files);
  for (const char* name : {"out.npy", "out", "tmp.x7Kq2", "out.csv.npy"}) {
    dyad(fmt::format("run Add 1 2 -o {}", name));
    CHECK(dyad(fmt::format("run Add {} 1", name)) == "4");
  }
}

TEST_CASE_METHOD(Folder, "an output replaces only a .npy file or an empty file") {
  shell("ln -s notes link.npy");
  for (const char* name : {"notes", "link.npy", "model.onnx", "table.npy"}) {
    for (const char* contents : {"a,b\n", "PK\3\4 an archive"}) {
      write(name, contents);
      CHECK_THAT(refusal(fmt::format("run Add missing.npy 2 -o {}", name)),
                 says(fmt::format("-o would replace {}, which is not a .npy file", name)));
      CHECK(read(name) == contents);
    }
    for (const std::string& contents : {std::string(), read("m.npy").substr(0, 20)}) {
      write(name, contents);
      dyad(fmt::format("run Add 1 2 -o {}", name));
      CHECK(read(name).ends_with(bytes_of<int64_t>({3})));
    }
  }
}

TEST_CASE_METHOD(Folder, "bad arguments are explained") {
  CHECK_THAT(refusal("run Substract 1 2"), says("unknown function 'Substract' (did you mean subtract?)"));
  CHECK_THAT(refusal("run transform:77 1 2"), says("unknown function"));
  CHECK_THAT(refusal("run Add m.npy h.npy"), says("m.npy has shape (2, 3) and h.npy has shape (2,)"));
  CHECK_THAT(refusal("run Add 1 2 --dtype real"), says("the types are int8"));
  CHECK_THAT(refusal("run Add 1"), says("an op and two operands"));
  CHECK_THAT(refusal("run Axpy 1 2"), says("needs 1 extra parameter"));
  CHECK_THAT(refusal("run Add 1 2 --extra 3"), says("add: takes 0 extra parameters, but got 1"));
  CHECK_THAT(refusal("run maximun 1 2"), says("did you mean maximum?"));
  CHECK_THAT(refusal("run mul 1 2"), says("did you mean multiply?"));
  for (const char* op : {"=", "ne", "log3", "transform:-2", "''"})
    CHECK_THAT(refusal(fmt::format("run {} 1 2", op)), says("unknown function") && !says("did you mean"));
  CHECK_THAT(refusal("run 4 1 2"), says("unknown function '4'; ") && says("transform:4"));
  CHECK_THAT(refusal("run ShiftLeft m.npy 2"), says("m.npy is float32"));
  CHECK_THAT(refusal("run Add 1 2 --device tpu"), says("tpu"));
}

TEST_CASE_METHOD(Folder, "the command lists the ops and describes the machine") {
  const std::string list = dyad("ops");
  for (const Op& row : kCatalogue)
    CHECK_THAT(list, says(fmt::format(" {}  {} ", op_num_of(row.id), name_of(row.id))));
  std::map<std::pair<Family, int>, size_t> places;
  for (const OpInfo& op : all_ops())
    places[{op.family, op.op_num}] = list.find(fmt::format("\n{:<10}{:>6}  ", name_of(op.family), op.op_num));
  CHECK(std::ranges::is_sorted(places, {}, [](const auto& each) { return each.second; }));
  CHECK_THAT(dyad("info"), says("instruction set: ") && says("threads: ") && says("GPU: "));
}

}  // namespace
}  // namespace dyad::test
