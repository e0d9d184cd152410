// A scratch folder in which tests write files and run the dyad command as a user does.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace dyad::test {

// These build .npy files without any of Dyad's code.
std::string npy_file(const std::string& dictionary, const std::string& data, char version = 1);
std::string npy_dictionary(const std::string& descr, const std::string& shape, const char* fortran = "False");
// The header is padded as NumPy and Dyad pad a short one.
std::string standard_npy_file(std::string dictionary, const std::string& data);

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

// It starts with m.npy, float32 [[1, 2, 3], [4, 5, 6]]; u8.npy, uint8 [0, 7, 255]; and h.npy, float16
// [60000, 0.1].
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const { return path_ / name; }
  void write(const std::string& name, const std::string& contents) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> file_names() const;

  // Each runs a line of bash here, in which `dyad` is the command, and checks its status. They return what
  // it printed on both streams, less the last newline.
  std::string shell(const std::string& line) const { return run_line(line, true); }
  std::string dyad(const std::string& arguments, const std::string& before = "") const {
    return run_line(before + " dyad 2>&1 " + arguments, true);
  }
  [[nodiscard]] std::string refusal(const std::string& arguments, const std::string& before = "") const {
    return run_line(before + " dyad 2>&1 " + arguments, false);
  }

  // Starts the command here. `prepare` runs first, in the new process.
  pid_t start_dyad(std::vector<std::string> arguments, const std::function<void()>& prepare) const;

 private:
  [[nodiscard]] std::string run_line(const std::string& line, bool succeeds) const;

  std::filesystem::path path_;
};

// Runs `work` in a new process. Its exit status is 0, or 1 if `work` throws.
pid_t start_process(const std::function<void()>& work);

// Waits for the process, and returns its status as a shell does: 128 + N if signal N ended it.
int wait_for(pid_t process);

// From now on this process and its children cannot make unnamed files, as on NFS. It returns false if the
// kernel cannot arrange that.
bool forbid_unnamed_files();

}  // namespace dyad::test
