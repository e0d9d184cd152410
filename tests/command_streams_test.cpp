// The command among other processes: pipes, inherited descriptors, terminals and signals.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pty.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "support/catch.h"
#include "support/folder.h"

namespace dyad::test {
namespace {

std::string saved_integer(int64_t value) {
  return standard_npy_file(npy_dictionary("<i8", "()"), bytes_of({value}));
}

TEST_CASE_METHOD(Folder, "- is standard input and standard output") {
  CHECK(shell("dyad run Add u8.npy 1 -o - | dyad run Multiply 2 -") == "[2, 16, 0]");
  CHECK(dyad("run - - 1 <u8.npy") == "[255, 6, 254]");
  CHECK(dyad("run Add 1 2 -o -") == saved_integer(3));
  CHECK_THAT(refusal("run Add - 1 </dev/null"), says("cannot read standard input: it is empty"));
  CHECK_THAT(refusal("run Add 1 2 -o - >/dev/full"), says("cannot write to standard output: No space"));
  dyad("run Add 1 2 -o ./-");
  CHECK(dyad("run Add ./- 1") == "4");
}

TEST_CASE_METHOD(Folder, "each - takes the next array, and leaves the rest") {
  write("three", saved_integer(10) + saved_integer(3) + saved_integer(100));
  const std::string both = "{ dyad run Subtract - -; dyad run Add - 1; }";
  CHECK(shell(both + " <three") == "7\n101");
  CHECK(shell("cat three | " + both) == "7\n101");
}

TEST_CASE_METHOD(Folder, "names that share a stream take its arrays in turn, used or not") {
  write("two", saved_integer(10) + saved_integer(3));
  for (const char* feed : {"cat two |", "exec <two;"}) {
    CAPTURE(feed);
    CHECK(dyad("eval y x=- y=-", feed) == "3");
    CHECK(dyad("eval 'y - x' x=/dev/stdin y=/dev/fd/0", feed) == "-7");
    CHECK(dyad("eval 'y - x' x=- y=two", feed) == "0");
    CHECK_THAT(refusal("eval z x=- y=- z=-", feed),
               says("standard input: it has no more arrays, after the 2"));
  }
  CHECK(dyad("eval y x=/dev/fd/7 y=/dev/fd/7 7< <(cat two)") == "3");
  CHECK(dyad("eval y x=- y=-", "cat m.npy two |") == "10");
}

TEST_CASE_METHOD(Folder, "an output that names an open descriptor is written where that stands") {
  shell("ln -s /dev/stdout link; ln -s /dev/fd folder");
  write("log", "");
  const auto names = file_names();
  for (const char* output : {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/proc/thread-self/fd/1",
                             "link", "folder/1", "/dev/fd/7 7>&1", "/dev/stderr 2>&1"}) {
    CAPTURE(output);
    const std::string run = fmt::format("dyad run Add 1 2 -o {}", output);
    shell(fmt::format("printf kept >log; {{ {}; }} >>log", run));
    CHECK(read("log") == "kept" + saved_integer(3));
    shell(fmt::format("{{ {0}; {0}; printf end; }} >log", run));
    CHECK(read("log") == saved_integer(3) + saved_integer(3) + "end");
    CHECK(shell(fmt::format("exec 5>gone 6<gone; rm gone; {{ {}; }} >&5; cat <&6", run)) == saved_integer(3));
  }
  CHECK(file_names() == names);
  shell("exec 5>log; printf kept >&5; dyad run Add 1 2 -o /proc/$$/fd/5; true");
  CHECK(read("log") == "kept" + saved_integer(3));
  CHECK_THAT(refusal("run Add 1 2 -o /dev/stdin <log"), says("cannot write /dev/stdin: Bad file descriptor"));
  CHECK_THAT(refusal("run Add 1 2 -o /dev/fd/99"), says("cannot write /dev/fd/99: Bad file descriptor"));
  CHECK(read("log") == "kept" + saved_integer(3));
}

TEST_CASE_METHOD(Folder, "a named pipe or a device is written, and stays what it is") {
  CHECK(shell("mkfifo pipe; dyad run Add 1 2 -o pipe & dyad run Add pipe 1; test -p pipe") == "4");
  CHECK(dyad("run Add <(cat u8.npy) <(cat u8.npy)") == "[0, 14, 254]");
  CHECK(dyad("run Add 1 2 -o /dev/null").empty());
}

// Node.js gives its children such sockets as their standard streams.
TEST_CASE_METHOD(Folder, "the standard streams may be sockets that do not block") {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
  REQUIRE(fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
  const pid_t command = start_dyad({"run", "Add", "/dev/stdin", "1", "-o", "/dev/stdout"}, [&] {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
  });
  close(ends[1]);
  constexpr size_t kMoreThanASocketHolds = 4'000'000;
  const std::string dictionary = npy_dictionary("|u1", fmt::format("({},)", kMoreThanASocketHolds));
  const std::string input = standard_npy_file(dictionary, std::string(kMoreThanASocketHolds, 'a'));
  CHECK(send(ends[0], input.data(), input.size(), MSG_NOSIGNAL) == std::ssize(input));
  std::string output(input.size(), '\0');
  CHECK(recv(ends[0], output.data(), output.size(), MSG_WAITALL) == std::ssize(output));
  close(ends[0]);
  CHECK(wait_for(command) == 0);
  CHECK((output == standard_npy_file(dictionary, std::string(kMoreThanASocketHolds, 'b'))));
}

class Terminal : public Folder {
 public:
  Terminal() { REQUIRE(openpty(&screen, &device, nullptr, nullptr, nullptr) == 0); }
  ~Terminal() {
    close(screen);
    close(device);
  }

  int screen = 0;  // What the command writes to the device is read here.
  int device = 0;
};

TEST_CASE_METHOD(Terminal, "a long run shows its progress on a terminal") {
  // The input's data is held back until the terminal has shown something.
  write("head", npy_file(npy_dictionary("|u1", "(2,)"), ""));
  const std::string feed = fmt::format("(cat head; timeout 60 head -c 18 <&{} >shown; printf 12) |", screen);
  CHECK(dyad(fmt::format("run Add /dev/stdin 1 2>&{}", device), feed) == "[50, 51]");
  CHECK(read("shown") == "\rreading stdin: 0%");
}

TEST_CASE_METHOD(Terminal, "- does not wait for a keyboard, or fill a screen with binary") {
  CHECK_THAT(refusal(fmt::format("run Add - 1 <&{}", device)), says("it is a terminal"));
  CHECK_THAT(refusal(fmt::format("run Add 1 2 -o - >&{}", device)), says("binary file to the terminal"));
}

class LongWrite : public Folder {
 public:
  LongWrite() {
    write("column.npy", npy_file(npy_dictionary("|u1", "(8000, 1)"), std::string(8000, '\5')));
    write("row.npy", npy_file(npy_dictionary("|u1", "(8000,)"), std::string(8000, '\5')));
  }

  // Sends the signal once the first bytes of 64 MB are written, and returns the command's status.
  int signal_the_write(int signal, const std::function<void()>& prepare) const {
    write("out.npy", saved_integer(1));
    const auto names = file_names();
    pollfd changes{.fd = inotify_init1(IN_CLOEXEC), .events = POLLIN, .revents = 0};
    REQUIRE(inotify_add_watch(changes.fd, path().c_str(), IN_MODIFY) >= 0);
    const pid_t command = start_dyad({"run", "Add", "column.npy", "row.npy", "-o", "out.npy"}, prepare);
    CHECK(poll(&changes, 1, 60'000) == 1);
    kill(command, signal);
    const int status = wait_for(command);
    close(changes.fd);
    CHECK(file_names() == names);
    CHECK((is_output_old() || file_size(path("out.npy")) == 128 + 8000 * 8000));
    return status;
  }

  [[nodiscard]] bool is_output_old() const { return file_size(path("out.npy")) == saved_integer(1).size(); }
};

TEST_CASE_METHOD(LongWrite, "a signal during the write leaves the old output and no other file") {
  for (const bool has_unnamed_files : {true, false}) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      CAPTURE(has_unnamed_files, signal);
      // On a busy machine the write may end before the signal comes.
      int status = 0;
      for (int attempt = 0; attempt < 10 && (attempt == 0 || !is_output_old()); ++attempt) {
        status = signal_the_write(signal, [&] {
          static_cast<void>(std::signal(signal, SIG_DFL));
          if (!has_unnamed_files) forbid_unnamed_files();
        });
      }
      CHECK(status == 128 + signal);
      CHECK(is_output_old());
    }
  }
}

TEST_CASE_METHOD(LongWrite, "a signal that is ignored, as under nohup, does not stop the write") {
  CHECK(signal_the_write(SIGHUP, [] { static_cast<void>(std::signal(SIGHUP, SIG_IGN)); }) == 0);
  CHECK_FALSE(is_output_old());
}

TEST_CASE_METHOD(LongWrite, "a signal ends a write to a pipe that nobody reads") {
  int ends[2];
  REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
  const pid_t command = start_dyad({"run", "Add", "column.npy", "row.npy", "-o", "/dev/stdout"},
                                   [&] { dup2(ends[1], STDOUT_FILENO); });
  close(ends[1]);
  std::string start(1000, '\0');
  CHECK(::read(ends[0], start.data(), start.size()) > 0);
  kill(command, SIGTERM);
  CHECK(wait_for(command) == 128 + SIGTERM);
  close(ends[0]);
}

}  // namespace
}  // namespace dyad::test
