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

// Beyond kMostKept, the code that was asked for longest ago is freed, unless someone still holds it.
template <class Code, size_t kMostKept>
class CodeCache {
 public:
  // Makes the code from the arguments if the key has none. Threads that ask at once make it once.
  template <class... Arguments>
  static std::shared_ptr<const Code> find_or_make(const std::string& key, const Arguments&... arguments) {
    std::vector<std::shared_ptr<Entry>> dropped;  // They are freed once the lock is released.
    std::unique_lock lock(cache_mutex);
    if (!entries().contains(key)) {
      dropped = make_room();
      entries().emplace(key, std::make_shared<Entry>());
    }
    const std::shared_ptr<Entry> entry = entries().at(key);
    entry->last_asked = ++clock_;
    lock.unlock();
    std::call_once(entry->is_made, [&] { entry->code.emplace(arguments...); });
    return {entry, &*entry->code};
  }

  static bool has(const std::string& key) {
    const std::lock_guard lock(cache_mutex);
    return entries().contains(key);
  }

 private:
  struct Entry {
    std::once_flag is_made;
    std::optional<Code> code;
    uint64_t last_asked = 0;
  };
  using Entries = std::unordered_map<std::string, std::shared_ptr<Entry>>;

  static Entries& entries() {
    static auto* const kEntries = new Entries;  // never freed, since a thread may call during the exit
    return *kEntries;
  }

  static std::vector<std::shared_ptr<Entry>> make_room() {
    const auto age = [](const auto& each) {
      return each.second.use_count() > 1 ? UINT64_MAX : each.second->last_asked;
    };
    std::vector<std::shared_ptr<Entry>> dropped;
    while (entries().size() >= kMostKept) {
      const auto oldest = std::ranges::min_element(entries(), {}, age);
      if (age(*oldest) == UINT64_MAX) break;
      dropped.push_back(entries().extract(oldest).mapped());
    }
    return dropped;
  }

  static inline uint64_t clock_ = 0;
};

}  // namespace dyad::detail
