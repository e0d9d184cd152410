// Catch2 2.13 or 3.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
namespace dyad::test {
inline auto says(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
}  // namespace dyad::test
#else
#include <catch2/catch.hpp>
namespace dyad::test {
inline auto says(const std::string& text) { return Catch::Matchers::Contains(text); }
}  // namespace dyad::test
#endif

namespace dyad::test {
// Ends the program with the status that ctest reports as skipped. A test that may call this has a ctest entry
// to itself.
[[noreturn]] void skip(const char* reason);
}  // namespace dyad::test

// For the find_ functions, which describe what they find.
#define CHECK_NOTHING_FOUND(...) CHECK_THAT(__VA_ARGS__, Catch::Matchers::Equals(""))
