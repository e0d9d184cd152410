// Recycles small blocks of memory. A fused call on small arrays would spend a sixth of its time in malloc.
#pragma once

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace dyad::python {

// Use it only with the GIL.
class Pool {
 public:
  static void* take(size_t bytes) {
    if (bytes > kLargest) return ::operator new(bytes);
    Shelf& shelf = shelf_for(bytes);
    if (shelf.first == nullptr) return ::operator new((bytes / kStep + 1) * kStep);
    --shelf.count;
    return std::exchange(shelf.first, *static_cast<void**>(shelf.first));
  }

  static void give_back(void* block, size_t bytes) {
    if (bytes > kLargest || shelf_for(bytes).count == kMostKept) return ::operator delete(block);
    Shelf& shelf = shelf_for(bytes);
    ++shelf.count;
    *static_cast<void**>(block) = std::exchange(shelf.first, block);
  }

 private:
  static constexpr size_t kStep = 128, kLargest = 2047, kMostKept = 1024;

  // Each free block starts with the address of the next.
  struct Shelf {
    void* first;
    size_t count;
  };

  static Shelf& shelf_for(size_t bytes) {
    static constinit std::array<Shelf, kLargest / kStep + 1> shelves{};
    return shelves[bytes / kStep];
  }
};

template <class T>
struct Pooled {
  using value_type = T;

  Pooled() = default;
  template <class Other>
  Pooled(const Pooled<Other>& /*other*/) {}  // NOLINT: converts

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(size_t count) { return static_cast<T*>(Pool::take(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { Pool::give_back(block, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const Pooled&) const = default;
};

template <class T>
using PooledVector = std::vector<T, Pooled<T>>;

// A shared pointer into the pool. The GIL guards its count, where std::shared_ptr's must be atomic.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}  // NOLINT: converts
  Ref(const Ref& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->count;
  }
  Ref(Ref&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  [[gnu::always_inline]] ~Ref() {
    if (block_ != nullptr && --block_->count == 0) destroy(block_);
  }

  template <class... Arguments>
  static Ref make(Arguments&&... arguments) {
    Ref made;
    made.block_ = new Block(std::forward<Arguments>(arguments)...);
    return made;
  }

  [[nodiscard]] T* get() const { return block_ != nullptr ? &block_->object : nullptr; }
  T* operator->() const { return &block_->object; }
  T& operator*() const { return block_->object; }
  explicit operator bool() const { return block_ != nullptr; }
  [[nodiscard]] bool is_only_owner() const { return block_->count == 1; }

 private:
  struct Block {
    template <class... Arguments>
    explicit Block(Arguments&&... arguments) : object(std::forward<Arguments>(arguments)...) {}

    size_t count = 1;
    T object;

    static void* operator new(size_t bytes) { return Pool::take(bytes); }
    static void operator delete(void* block) { Pool::give_back(block, sizeof(Block)); }
  };

  [[gnu::noinline]] static void destroy(Block* block) { delete block; }

  Block* block_ = nullptr;
};

}  // namespace dyad::python
