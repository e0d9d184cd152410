#define CATCH_CONFIG_RUNNER
#include <dyad/dyad.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/catch.h"

void dyad::test::skip(const char* reason) {
  constexpr int kSkipped = 77;
  std::printf("skipped: %s\n", reason);
  std::exit(kSkipped);  // NOLINT(concurrency-mt-unsafe): only the main thread runs tests
}

namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no threads yet
  return value == nullptr ? "" : value;
}

}  // namespace

// Each test program defines it.
extern const bool tests_need_a_gpu;

int main(int argc, char** argv) {
  if (tests_need_a_gpu && dyad_cuda_synchronize(nullptr) != DYAD_OK) dyad::test::skip(dyad_last_error());
  const std::string_view target = setting("DYAD_CPU_TARGET");
  if (!target.empty() && target != dyad_cpu_target()) dyad::test::skip("this CPU lacks the instruction set");
  Catch::Session session;
#if CATCH_VERSION_MAJOR == 2
  session.configData().warnings = Catch::WarnAbout::NoTests;  // or else a filter that matches nothing passes
#endif
  return session.run(argc, argv);
}
