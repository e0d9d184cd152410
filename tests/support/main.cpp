#define CATCH_CONFIG_RUNNER
#include <dyad/dyad.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/catch.h"

namespace {

int skip(const char* reason) {
  constexpr int kSkipped = 77;  // ctest reports it so
  std::printf("skipped: %s\n", reason);
  return kSkipped;
}

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no threads yet
  return value == nullptr ? "" : value;
}

}  // namespace

// Each test program defines it.
extern const bool tests_need_a_gpu;

int main(int argc, char** argv) {
  if (tests_need_a_gpu && dyad_cuda_synchronize(nullptr) != DYAD_OK) return skip(dyad_last_error());
  const std::string_view target = setting("DYAD_CPU_TARGET");
  if (!target.empty() && target != dyad_cpu_target()) return skip("this CPU lacks the instruction set");
  Catch::Session session;
#if CATCH_VERSION_MAJOR == 2
  session.configData().warnings = Catch::WarnAbout::NoTests;  // or else a filter that matches nothing passes
#endif
  return session.run(argc, argv);
}
