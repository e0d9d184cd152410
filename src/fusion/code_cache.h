// Shares generated code between formulas, layouts and threads.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/cache_mutex.h"

namespace dyad::detail {

// Whether DYAD_FORMULAS forbids generated code.
bool must_run_steps();

// Gives the code that has this key, after making it from the arguments if there is none. Threads that ask at
// once make it once. Beyond kMostKept, the code that was asked for longest ago is freed, unless someone still
// holds it.
template <class Code, size_t kMostKept, class... Arguments>
std::shared_ptr<const Code> shared_code(const std::string& key, const Arguments&... arguments) {
  struct Entry {
    std::once_flag is_made;
    std::optional<Code> code;
    uint64_t last_asked = 0;
  };
  using Entries = std::unordered_map<std::string, std::shared_ptr<Entry>>;
  static constinit Entries* entries =
      nullptr;  // It is never freed, since a thread may call while the process exits.
  static constinit uint64_t clock = 0;

  std::vector<std::shared_ptr<Entry>> dropped;  // They are freed once the lock is released.
  std::unique_lock lock(cache_mutex);
  if (entries == nullptr) entries = new Entries;
  auto found = entries->find(key);
  if (found == entries->end()) {
    const auto age = [](const auto& each) {
      return each.second.use_count() > 1 ? UINT64_MAX : each.second->last_asked;
    };
    while (entries->size() >= kMostKept) {
      const auto oldest = std::ranges::min_element(*entries, {}, age);
      if (age(*oldest) == UINT64_MAX) break;
      dropped.push_back(entries->extract(oldest).mapped());
    }
    found = entries->emplace(key, std::make_shared<Entry>()).first;
  }
  const std::shared_ptr<Entry> entry = found->second;
  entry->last_asked = ++clock;
  lock.unlock();
  std::call_once(entry->is_made, [&] { entry->code.emplace(arguments...); });
  return {entry, &*entry->code};
}

}  // namespace dyad::detail
