#include "cuda/generated/whole_ops.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

__asm__(".pushsection .rodata\ndyad_whole_ops_ptx:\n.incbin \"" DYAD_WHOLE_OPS_PTX
        "\"\n.byte 0\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const char dyad_whole_ops_ptx[];

namespace dyad::detail::gpu {
namespace {

// Calls visit(name) for each name of a function or a variable. nvcc starts those with _ or $, and registers
// with %.
template <class Visit>
void for_each_name(std::string_view text, Visit visit) {
  const auto is_in_word = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$' ||
           letter == '%';
  };
  for (const char* start = text.begin(); start != text.end();) {
    const char* const stop = std::find_if_not(start, text.end(), is_in_word);
    if (*start == '_' || *start == '$') visit(std::string_view(start, stop));
    start = std::find_if(stop, text.end(), is_in_word);
  }
}

// The declarations and definitions at the top level of the PTX.
struct Library {
  std::vector<std::string_view> definitions;
  std::multimap<std::string_view, size_t> by_name;

  // Each starts a line with a directive, and runs up to the next that does.
  Library() {
    const std::string_view text = dyad_whole_ops_ptx;
    const auto next_start = [&](size_t from) {
      do from = text.find("\n.", from + 1);
      while (from != std::string_view::npos && text.substr(from).starts_with("\n.noreturn"));
      return from;
    };
    for (size_t start = next_start(0); start != std::string_view::npos; start = next_start(start)) {
      std::string_view definition = text.substr(start, next_start(start) - start);
      // A comment at the end names the next definition.
      definition = definition.substr(0, definition.find_last_of(";}") + 1);
      bool is_first = true;
      for_each_name(definition.substr(0, definition.find('\n', 1)), [&](std::string_view name) {
        if (std::exchange(is_first, false)) by_name.emplace(name, definitions.size());
      });
      definitions.push_back(definition);
    }
  }
};

const Library& library() {
  static const auto* const kLibrary =
      new Library;  // It is never freed, since a thread may call while the process exits.
  return *kLibrary;
}

void add_with_needs(std::string_view name, std::set<size_t>& chosen) {
  const auto [first, last] = library().by_name.equal_range(name);
  for (auto each = first; each != last; ++each) {
    if (chosen.insert(each->second).second)
      for_each_name(library().definitions[each->second],
                    [&](std::string_view needed) { add_with_needs(needed, chosen); });
  }
}

}  // namespace

std::string WholeOps::name_for(const Instruction& instruction) {
  const std::string start =
      fmt::format("_Z13dyad_whole_opILi{}ELi{}ELi{}EE", static_cast<int>(instruction.op),
                  static_cast<int>(instruction.type), static_cast<int>(instruction.result));
  const auto found = library().by_name.lower_bound(start);
  if (found == library().by_name.end() || !found->first.starts_with(start))
    throw Error(DYAD_DEVICE_ERROR, "this build of Dyad lacks the GPU function " + start);
  add_with_needs(found->first, definitions_);
  return std::string(found->first);
}

std::string WholeOps::text() const {
  std::string text;
  for (const size_t index : definitions_) text += library().definitions[index];
  return text + '\n';
}

}  // namespace dyad::detail::gpu
