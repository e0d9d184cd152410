// Names and characters in UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace dyad::cli {

// Gives the bytes of the first character. A byte that is not UTF-8 counts as a character.
std::string_view first_character(std::string_view text);

// Counts the cells that the text takes on a terminal.
size_t width_of(std::string_view text);

// Gives the Python identifier that the text starts with: a letter of any script or _, and then digits too.
std::string_view leading_name(std::string_view text);

// Gives the form in which Python compares names (NFKC), so that the micro sign is the Greek letter mu.
std::string normal_form(std::string_view name);

}  // namespace dyad::cli
