// .npz archives as operands of the command. Python's zipfile writes them, as it does for NumPy.
#include <fmt/format.h>

#include "support/catch.h"
#include "support/folder.h"

namespace dyad::test {
namespace {

class Archives : public Folder {
 public:
  // `members` is a Python list of (path in the archive, file here). NumPy forces zip64 on every member.
  void zip(const std::string& archive, const std::string& members, const char* method = "STORED") const {
    write("zip.py", fmt::format(R"(
import zipfile
with zipfile.ZipFile("{}", "w", zipfile.ZIP_{}) as archive:
    for name, file in {}:
        with archive.open(name, "w", force_zip64=True) as member:
            member.write(open(file, "rb").read())
)",
                                archive, method, members));
    shell("python3 -W ignore zip.py");
  }
};

TEST_CASE_METHOD(Archives, "an archive of one array needs no name") {
  for (const char* method : {"STORED", "DEFLATED"}) {
    zip("one.npz", "[('arr_0.npy', 'u8.npy')]", method);
    CHECK(dyad("run Add one.npz 1") == "[1, 8, 0]");
    CHECK(dyad("run Add one.npz:arr_0 one.npz:arr_0.npy") == "[0, 14, 254]");
    CHECK(dyad("run Add - 1 <one.npz") == "[1, 8, 0]");
    CHECK(dyad("run Add - 1", "cat one.npz |") == "[1, 8, 0]");
  }
  zip("bare.zip", "[('weights', 'u8.npy')]");
  CHECK(dyad("run Add bare.zip 1") == "[1, 8, 0]");
  zip("mac.npz",
      "[('d/', '/dev/null'), ('d/a.npy', 'u8.npy'), ('__MACOSX/d/._a.npy', 'zip.py'), ('README', 'zip.py')]");
  CHECK(dyad("run Add mac.npz 1") == "[1, 8, 0]");
}

// Past 2 GiB, sizes and offsets move to zip64's fields. A lower limit makes zipfile use them for small files.
TEST_CASE_METHOD(Archives, "an archive may have the layout of a very large one") {
  shell(R"(python3 -c '
import zipfile
zipfile.ZIP64_LIMIT = 10
with zipfile.ZipFile("large.npz", "w") as archive:
    archive.write("m.npy")
    archive.write("u8.npy")')");
  CHECK(dyad("run Add large.npz:m large.npz:u8") == "[[1, 9, 258],\n [4, 12, 261]]");
}

TEST_CASE_METHOD(Archives, "an archive's arrays are chosen by name") {
  zip("12:30.npz",
      "[('m.npy', 'h.npy'), ('dense/bias:0.npy', 'u8.npy'), ('é.npy', 'u8.npy'), ('m.npy', 'm.npy')]");
  CHECK(dyad("run Add 12:30.npz:m 12:30.npz:dense/bias:0") == "[[1, 9, 258],\n [4, 12, 261]]");
  CHECK(dyad("run Add /dev/stdin:é 1", "cat 12:30.npz |") == "[1, 8, 0]");
  write("12:30.npz:m", read("u8.npy"));
  CHECK(dyad("run Add 12:30.npz:m 1") == "[1, 8, 0]");

  zip("two.npz", "[('a.npy', 'm.npy'), ('b.npy', 'u8.npy')]");
  CHECK_THAT(refusal("run Add two.npz 1"), says("two.npz: it holds a, b; choose one, as in two.npz:a"));
  CHECK_THAT(refusal("run Add - 1 <two.npz"), says("as in /dev/stdin:a"));
  CHECK_THAT(refusal("run Add two.npz:c 1"), says("it has no array 'c'; it holds a, b"));
  CHECK_THAT(refusal("run Add m.npy:a 1"), says("m.npy: it is not a .npz archive"));
  CHECK_THAT(refusal("run Add gone.npz:a 1"), says("cannot read gone.npz: No such file"));
  zip("many.npz", "[(f'w{i}.npy', 'u8.npy') for i in range(500)]");
  CHECK_THAT(refusal("run Add many.npz 1"), says("w11 and 488 more"));
}

TEST_CASE_METHOD(Archives, "an unusable archive is named with its cause") {
  zip("none.npz", "[]");
  CHECK_THAT(refusal("run Add none.npz 1"), says("none.npz: it holds no arrays"));
  zip("text.npz", "[('a.npy', 'zip.py')]");
  CHECK_THAT(refusal("run Add text.npz 1"), says("text.npz:a: it is not a .npy file"));

  zip("good.npz", "[('a.npy', 'm.npy')]");
  const std::string good = read("good.npz");
  const auto flipped = [&](size_t at) {
    std::string damaged = good;
    damaged.at(at) ^= 1;
    write("bad.npz", damaged);
    return refusal("run Add bad.npz 1 -o out.npy");
  };
  CHECK_THAT(flipped(good.find(bytes_of<float>({5}))), says("bad.npz:a: it is damaged: CRC error"));
  constexpr size_t kFlagsInDirectory = 8;
  CHECK_THAT(flipped(good.find("PK\1\2") + kFlagsInDirectory),
             says("it cannot be unpacked: No password provided"));
  for (size_t length = 4; length < good.size(); length += 17) {
    write("bad.npz", good.substr(0, length));
    CHECK_THAT(refusal("run Add bad.npz 1 -o out.npy"), says("truncated or damaged .npz archive"));
  }
  CHECK_FALSE(exists(path("out.npy")));
}

TEST_CASE_METHOD(Archives, "operands may share an archive on standard input") {
  zip("two.npz", "[('a.npy', 'm.npy'), ('b.npy', 'u8.npy')]", "DEFLATED");
  zip("one.npz", "[('b.npy', 'u8.npy')]");
  shell("cat m.npy one.npz >both");
  for (const char* feed : {"cat {} |", "exec <{};"}) {
    const auto from = [&](const char* file) { return fmt::format(fmt::runtime(feed), file); };
    CHECK(dyad("eval a+b a=/dev/stdin:a b=/dev/stdin:b", from("two.npz")) == "[[1, 9, 258],\n [4, 12, 261]]");
    CHECK(dyad("run Add - -", from("both")) == "[[1, 9, 258],\n [4, 12, 261]]");
    CHECK_THAT(refusal("run Add - -", from("one.npz")), says("an earlier operand took standard input:b"));
  }
  CHECK_THAT(refusal("eval x-y x=/dev/stdin:b y=/dev/stdin:b", "cat one.npz two.npz |"),
             says("a stream can hold only one .npz archive"));
}

TEST_CASE_METHOD(Archives, "an archive is not replaced by a result, whatever it is called") {
  for (const char* name : {"two.npz", "weights", "two.npy"}) {
    zip(name, "[('a.npy', 'm.npy'), ('b.npy', 'u8.npy')]");
    const std::string before = read(name);
    CHECK_THAT(refusal(fmt::format("run Add 1 {0}:a -o ./{0}", name)), says("dyad: -o "));
    CHECK_THAT(refusal(fmt::format("run Add 1 2 -o {}", name)), says("dyad: -o "));
    CHECK(read(name) == before);
  }
}

}  // namespace
}  // namespace dyad::test
