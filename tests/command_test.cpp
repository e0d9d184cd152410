// The dyad command, run as a user runs it.
#include <fmt/format.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include <dyad/detail/promotion.h>
#include "support/catch.h"
#include "support/job.h"

namespace dyad::test {
namespace {

namespace fs = std::filesystem;
using enum DType;

std::string npy(const std::string& dictionary, const std::string& data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size());
  return std::string("\x93NUMPY") + version + '\0' + length + dictionary + data;
}

std::string header(const std::string& descr, const std::string& shape, const char* fortran = "False") {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", descr, fortran, shape);
}

std::string bytes(DType type, const Values& values) {
  const View view = View::of(type, values);
  return {view.storage->begin(), view.storage->end()};
}

// A folder to work in, with a few arrays.
class Folder {
 public:
  Folder() {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    write("m.npy", npy(header("<f4", "(2, 3)"), bytes(Float32, {1, 2, 3, 4, 5, 6})));
    write("u8.npy", npy(header("|u1", "(3,)"), bytes(UInt8, {0, 7, 255})));
    write("h.npy", npy(header("<f2", "(2,)"), bytes(Float16, {60000, 0.1L})));
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path_); }

  void write(const std::string& name, const std::string& contents) const {
    std::ofstream(fs::path(path_) / name) << contents;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream(fs::path(path_) / name).rdbuf();
    return contents.str();
  }

  [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(path_), {}); }

  // Both return what the command printed, less the last newline.
  std::string dyad(const std::string& arguments, const std::string& limits = "") const {
    return shell(limits, arguments, true);
  }
  [[nodiscard]] std::string refusal(const std::string& arguments, const std::string& limits = "") const {
    return shell(limits, arguments, false);
  }

 private:
  [[nodiscard]] std::string shell(const std::string& limits, const std::string& arguments,
                                  bool succeeds) const {
    const std::string line = fmt::format("cd '{}'; {} '{}' 2>&1 {}", path_, limits, DYAD_COMMAND, arguments);
    std::FILE* pipe = popen(line.c_str(), "r");  // NOLINT(cert-env33-c): the test's own text
    std::string output;
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
    const int status = pclose(pipe);
    CAPTURE(arguments, output, status);
    CHECK((succeeds ? status == 0 : WEXITSTATUS(status) == 1 || WEXITSTATUS(status) == 2));
    return output.substr(0, output.size() - 1);
  }

  std::string path_ = fs::temp_directory_path() / "dyad test é XXXXXX";
};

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
  CHECK(result_type(row_of(OpId::Ldexp).op, Float16, Int64) == Float16);
  CHECK(result_type(row_of(OpId::Atan2).op, Int8, Int8) == Float64);
  CHECK(result_type(row_of(OpId::ShiftLeft).op, Int8, Int64) == Int8);
}

TEST_CASE_METHOD(Folder, "the command reads every form of .npy") {
  const auto shown = [&](const std::string& contents) {
    write("in.npy", contents);
    return dyad("run CopyPws false in.npy");
  };
  const std::string data = bytes(Int16, {1, 2, 3, 4});
  for (const char version : {'\1', '\2', '\3'})
    CHECK(shown(npy(header("<i2", "(2, 2)"), data, version)) == "[[1, 2],\n [3, 4]]");
  CHECK(shown(npy(header("<i2", "(2, 2)", "True"), data)) == "[[1, 3],\n [2, 4]]");
  CHECK(shown(npy(header(">i2", "(4,)"), data)) == "[256, 512, 768, 1024]");
  CHECK(shown(npy(header("<i2", "()"), data)) == "1");
  CHECK(shown(npy(header("int16", "()"), data)) == "1");
  CHECK(shown(npy(header("<f8", "(3, 0)"), "")) == "[]");
  CHECK(shown(npy(header("|b1", "(2,)"), data)) == "[true, false]");
  CHECK(shown(npy(header("<V2", "(1,)"), bytes(BFloat16, {1.5}))) == "[1.5]");
  CHECK(shown(npy("{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"=i2\"}\n", data)) == "[[1, 2]]");
  CHECK(shown(npy(header("|u1", "(2000,)"), std::string(2000, '\5'))) == "[5, 5, 5, ..., 5, 5, 5]");
}

TEST_CASE_METHOD(Folder, "the command writes standard .npy, also over an input") {
  dyad("run Multiply m.npy u8.npy -o m.npy");
  std::string padded = header("<f4", "(2, 3)");
  padded.resize(117, ' ');
  CHECK(read("m.npy") == npy(padded + '\n', bytes(Float32, {0, 14, 765, 0, 35, 1530})));
}

TEST_CASE_METHOD(Folder, "an unusable file is named with its cause, and the output stays") {
  write("out.npy", "kept");
  const std::string good = read("m.npy");
  for (const auto& [contents, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "it is empty"},
           {"1,2,3\n", "not a .npy file"},
           {"PK\3\4 archive", ".npz archive"},
           {npy(header("<f4", "()"), "", 4), "format version 4"},
           {npy(header("|O", "(1,)"), "pickle"), "Python objects"},
           {npy(header("<c8", "(1,)"), "12345678"), "complex numbers"},
           {npy(header("<U3", "(0,)"), ""), "strings"},
           {npy("{'descr': [('a', '<i4')]}", ""), "named fields"},
           {npy("{'descr': '<f4'}", ""), "the keys 'descr', 'fortran_order' and 'shape'"},
           {npy(header("<f4", "(-1,)"), ""), "an extent from 0"},
           {npy(header("<f4", "(1000000000000,)"), "1234"), "takes 4000000000000 bytes, but 4 follow"},
           {npy(header("<f4", "(4294967296, 4294967296)"), ""), "too large"},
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
  CHECK(read("out.npy") == "kept");
}

TEST_CASE_METHOD(Folder, "a failed write leaves the old output and no other file") {
  write("out.npy", "kept");
  write("long.npy", npy(header("|u1", "(9000,)"), std::string(9000, '\5')));
  const auto files = file_count();
  CHECK_THAT(refusal("run Add long.npy 1 -o out.npy", "ulimit -f 1;"),
             says("cannot write out.npy: File too large"));
  CHECK_THAT(refusal("run Add 1 1 -o nowhere/out.npy"), says("cannot write nowhere/out.npy: No such file"));
  CHECK(read("out.npy") == "kept");
  CHECK(file_count() == files);
}

TEST_CASE_METHOD(Folder, "under a 1 GiB cap, what fits runs and what does not is refused", "[capped]") {
  const std::string cap = "ulimit -v 1048576;";
  write("out.npy", "kept");
  write("column.npy", npy(header("|u1", "(40000, 1)"), std::string(40000, '\5')));
  write("row.npy", npy(header("|u1", "(40000,)"), std::string(40000, '\5')));
  write("short.npy", npy(header("|u1", "(15000,)"), std::string(15000, '\5')));
  write("liar.npy", npy(header("<f8", "(1000000000,)"), "1234"));
  CHECK_THAT(refusal("run Add column.npy row.npy -o out.npy", cap),
             says("not enough memory for a uint8 array of shape (40000, 40000)"));
  CHECK_THAT(refusal("run Add liar.npy 1 -o out.npy", cap), says("truncated"));
  CHECK_THAT(refusal("run Add /dev/stdin 1 -o out.npy", cap + "cat liar.npy |"), says("not enough memory"));
  CHECK(read("out.npy") == "kept");
  CHECK_THAT(dyad("run Add column.npy short.npy", cap), says("[10, 10, 10, ..., 10, 10, 10]]"));
}

TEST_CASE_METHOD(Folder, "paths may hold spaces and accents") {
  dyad("run Add u8.npy 1 -o 'ré sultat.npy'");
  CHECK(dyad("run Add 'ré sultat.npy' 1") == "[2, 9, 1]");
}

TEST_CASE_METHOD(Folder, "a long run shows its progress on a terminal") {
  int ours = 0;
  int theirs = 0;
  REQUIRE(openpty(&ours, &theirs, nullptr, nullptr, nullptr) == 0);
  // The input's data is held back until the terminal has shown something.
  write("head", npy(header("|u1", "(2,)"), ""));
  const std::string feed = fmt::format("(cat head; timeout 60 head -c 18 <&{} >shown; printf 12) |", ours);
  CHECK(dyad(fmt::format("run Add /dev/stdin 1 2>&{}", theirs), feed) == "[50, 51]");
  CHECK(read("shown") == "\rreading stdin: 0%");
  close(ours);
  close(theirs);
}

TEST_CASE_METHOD(Folder, "bad arguments are explained") {
  CHECK_THAT(refusal("run Powr 1 2"), says("unknown op 'Powr' (did you mean Pow?)"));
  CHECK_THAT(refusal("run transform:77 1 2"), says("unknown op"));
  CHECK_THAT(refusal("run Add m.npy h.npy"), says("x has shape (2, 3) and y has shape (2,)"));
  CHECK_THAT(refusal("run Add 1 2 --dtype real"), says("the types are int8"));
  CHECK_THAT(refusal("run Add 1"), says("an op and two operands"));
  CHECK_THAT(refusal("run Axpy 1 2"), says("needs 1 extra parameter"));
  CHECK_THAT(refusal("run Add 1 2 --extra 3"), says("Add: takes 0 extra parameters, but got 1"));
  CHECK_THAT(refusal("run floor_divide 1 2"), says("did you mean FloorDiv?"));
  CHECK_THAT(refusal("run 4 1 2"), says("unknown op '4'; ") && says("transform:4"));
  CHECK_THAT(refusal("run Add 1 2 -o -"), says("/dev/stdout"));
  CHECK_THAT(refusal("run ShiftLeft m.npy 2"), says("x is float32"));
  CHECK_THAT(refusal("run Add 1 2 --device tpu"), says("tpu"));
}

TEST_CASE_METHOD(Folder, "the command lists the ops and describes the machine") {
  const std::string list = dyad("ops");
  for (const NamedOp& row : kOps) CHECK_THAT(list, says(fmt::format(" {}  {} ", row.number, row.name)));
  CHECK_THAT(dyad("info"), says("instruction set: ") && says("threads: ") && says("GPU: "));
}

}  // namespace
}  // namespace dyad::test
