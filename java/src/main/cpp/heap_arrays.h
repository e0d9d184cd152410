// Runs a call in place on Java's primitive arrays. The collector may have to wait while one is pinned, so a
// long call lets go of them about every millisecond.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "core/errors.h"
#include "core/host_memory.h"
#include "core/input_copy.h"
#include "core/op_lookup.h"
#include "core/shapes.h"
#include "cpu/threads.h"
#include "jni_support.h"

namespace dyad::jvm {

using detail::kOperandCount;
using detail::kZ;

struct HeapCall {
  detail::Request request;        // has data pointers only where `array` is null
  jobject array[kOperandCount];   // an array that comes twice may have one reference or two
  int64_t offset[kOperandCount];  // in bytes
};

// No other JNI function may be called while this lives. A JVM may hand out copies, so only z's is written
// back.
class PinnedCall {
 public:
  PinnedCall(JNIEnv* env, const HeapCall& call) : request_(call.request) {
    for (int i = kZ; i >= 0; --i) {
      if (call.array[i] == nullptr) continue;
      int first = kZ;
      while (call.array[first] != call.array[i]) --first;
      if (first == i) {
        auto* array = static_cast<jarray>(call.array[i]);
        pins_[i] = {require_made(env->GetPrimitiveArrayCritical(array, nullptr)),
                    Unpin{env, array, i == kZ ? 0 : JNI_ABORT}};
      }
      request_.data[i] = static_cast<char*>(pins_[first].get()) + call.offset[i];
    }
  }

  [[nodiscard]] const detail::Request& request() const { return request_; }

 private:
  struct Unpin {
    JNIEnv* env;
    jarray array;
    jint mode;
    void operator()(void* elements) const { env->ReleasePrimitiveArrayCritical(array, elements, mode); }
  };

  detail::Request request_;
  std::unique_ptr<void, Unpin> pins_[kOperandCount];
};

// Short enough for the slowest op.
inline constexpr uint64_t kFirstSection = 4096;

// Ops differ a thousandfold in cost, so the clock sizes the sections.
inline void run_in_sections(JNIEnv* env, const HeapCall& call, uint64_t length) {
  using namespace std::chrono_literals;
  constexpr uint64_t kLongestSection = 1 << 20;
  uint64_t section = kFirstSection;
  uint64_t parts = 1;
  for (uint64_t start = 0; start < length;) {
    const uint64_t count = std::min(section, length - start);
    const PinnedCall pinned(env, call);
    const auto began = std::chrono::steady_clock::now();
    const auto run_part = [&](uint64_t part) {
      exec_shaped(pinned.request(), {start + count * part / parts, start + count * (part + 1) / parts},
                  nullptr);
    };
    if (parts == 1) {
      run_part(0);
    } else {
      detail::cpu::run_in_parallel(static_cast<int64_t>(parts), run_part);
    }
    const auto took = std::chrono::steady_clock::now() - began;
    start += count;
    if (took > 50us) parts = detail::cpu::thread_limit();
    if (took < 500us) section = std::min(2 * section, kLongestSection);
    if (took > 2ms) section = std::max(section / 2, kFirstSection);
  }
}

// The engine's promise on overlap holds within one section, so an input that overlaps z moves off the heap.
class SeparateInput {
 public:
  void separate(JNIEnv* env, HeapCall& call, int input) {
    if (call.array[input] != call.array[kZ] || !plan_copy(PinnedCall(env, call).request(), input)) return;
    storage_ = detail::allocate_on_host(copy_->bytes());
    const detail::Request request = copy_->request(storage_.get());
    run_in_sections(
        env, {request, {call.array[input], call.array[input]}, {call.offset[input], call.offset[input]}},
        detail::read_array(request.shape_info[kZ], detail::DType::None, "the copy").length);
    call.array[input] = nullptr;
    call.request.data[input] = storage_.get();
    call.request.shape_info[input] = copy_->shape_info();
  }

 private:
  bool plan_copy(const detail::Request& request, int input) {
    const detail::Op op = require_op(request);
    detail::Call checked;
    throw_if(check_operands(request, op, checked), op.id, &checked);
    if (must_copy(checked, input)) copy_.emplace(checked.array[input]);
    return copy_.has_value();
  }

  std::optional<detail::InputCopy> copy_;
  detail::HostMemory storage_;
};

// `length` is z's.
inline void run_on_heap(JNIEnv* env, HeapCall call, uint64_t length) {
  if (length <= kFirstSection) return exec_shaped(PinnedCall(env, call).request(), {0, length}, nullptr);
  for (int i = 0; i < kZ; ++i) {
    for (int later = i + 1; later <= kZ; ++later) {
      if (env->IsSameObject(call.array[i], call.array[later])) call.array[i] = call.array[later];
    }
  }
  SeparateInput inputs[2];
  for (const int input : {detail::kX, detail::kY}) inputs[input].separate(env, call, input);
  run_in_sections(env, call, length);
}

}  // namespace dyad::jvm
