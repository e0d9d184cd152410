// Lets fmt print views and arrays. Only this header needs fmt.
#pragma once

// clang-format off
#include <dyad/detail/hide_macros.h>
#include <dyad/array.h>
#include <dyad/detail/restore_macros.h>
// clang-format on
#include <fmt/format.h>

template <class T>
struct fmt::formatter<dyad::View<T>> : fmt::formatter<fmt::string_view> {
  auto format(const dyad::View<T>& view, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(view.to_string(), context);
  }
};

template <class T>
struct fmt::formatter<dyad::Array<T>> : fmt::formatter<dyad::View<T>> {};
