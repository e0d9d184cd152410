#include "support/folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/catch.h"

namespace dyad::test {

std::string npy_file(const std::string& dictionary, const std::string& data, char version) {
  std::string length(version == 1 ? 2 : 4, '\0');
  for (size_t i = 0; i < length.size(); ++i) length[i] = static_cast<char>(dictionary.size() >> (8 * i));
  return std::string("\x93NUMPY") + version + '\0' + length + dictionary + data;
}

std::string npy_dictionary(const std::string& descr, const std::string& shape, const char* fortran) {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", descr, fortran, shape);
}

std::string standard_npy_file(std::string dictionary, const std::string& data) {
  dictionary.resize(117, ' ');
  return npy_file(dictionary + '\n', data);
}

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "dyad test é XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
  write("m.npy", npy_file(npy_dictionary("<f4", "(2, 3)"), bytes_of<float>({1, 2, 3, 4, 5, 6})));
  write("u8.npy", npy_file(npy_dictionary("|u1", "(3,)"), bytes_of<uint8_t>({0, 7, 255})));
  write("h.npy", npy_file(npy_dictionary("<f2", "(2,)"), bytes_of<uint16_t>({0x7b53, 0x2e66})));
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

void Folder::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path(name)) << contents;
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path(name)).rdbuf();
  return contents.str();
}

std::vector<std::string> Folder::file_names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string Folder::run_line(const std::string& line, bool succeeds) const {
  const std::string script =
      fmt::format("dyad() {{ '{}' \"$@\"; }}; set -o pipefail; {}", DYAD_COMMAND, line);
  int ends[2];
  REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
  const pid_t bash = start_process([&] {
    std::filesystem::current_path(path_);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execlp("bash", "bash", "-c", script.c_str(), nullptr);
    throw std::runtime_error("bash did not start");
  });
  close(ends[1]);
  std::string output;
  for (char c = 0; ::read(ends[0], &c, 1) == 1;) output += c;
  close(ends[0]);
  const int status = wait_for(bash);
  CAPTURE(line, output, status);
  CHECK((succeeds ? status == 0 : status == 1 || status == 2));
  return output.substr(0, output.size() - (output.ends_with('\n') ? 1 : 0));
}

pid_t Folder::start_dyad(std::vector<std::string> arguments, const std::function<void()>& prepare) const {
  arguments.insert(arguments.begin(), "dyad");
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& text) { return text.data(); });
  return start_process([&] {
    std::filesystem::current_path(path_);
    prepare();
    execv(DYAD_COMMAND, pointers.data());
    throw std::runtime_error("the command did not start");
  });
}

pid_t start_process(const std::function<void()>& work) {
  const pid_t process = fork();
  if (process == 0) {
    try {
      work();
    } catch (const std::exception& error) {
      static_cast<void>(std::fprintf(stderr, "in a child process: %s\n", error.what()));
      _exit(1);
    }
    _exit(0);
  }
  REQUIRE(process > 0);
  return process;
}

int wait_for(pid_t process) {
  int status = 0;
  REQUIRE(waitpid(process, &status, 0) == process);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool forbid_unnamed_files() {
  // The filter fails an openat whose flags have O_TMPFILE's own bit, and lets every other call through.
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program{std::size(filter), filter};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace dyad::test
