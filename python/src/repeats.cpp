#include "repeats.h"

namespace dyad::python {
namespace {

size_t position_of(nb::handle object, std::span<const nb::handle> operands) {
  return std::ranges::find(operands, object.ptr(), &nb::handle::ptr) - operands.begin();
}

}  // namespace

std::optional<Pass> Repeats::pass_for(std::span<const nb::handle> operands) {
  operands_ = operands;
  key_.clear();
  arrays_.clear();
  if (!std::ranges::all_of(operands, [&](nb::handle each) { return describe(each); }) ||
      !have_separate_memory()) {
    key_.clear();
    return std::nullopt;
  }
  const auto found = models_.find(key_);
  if (found == models_.end()) return std::nullopt;
  std::optional<Pass> pass = found->second.pass;
  pass->replace_arrays([&](const Ref<Stored>& old) {
    const size_t position = position_of(old->array, found->second.operands);
    if (position == arrays_.size() || !arrays_[position]) return old;  // It is one of NumPy's scalars.
    arrays_[position]->rename(old->name);
    return arrays_[position];
  });
  return pass;
}

void Repeats::learn(const Pass& pass) {
  if (!key_.empty()) models_.emplace(key_, Model{pass, {operands_.begin(), operands_.end()}});
}

// Adds to the key all that the body could find out about the operand. Its first word is an earlier position,
// the address of a constant, or that of a library, so no two kinds of item have one key.
bool Repeats::describe(nb::handle operand) {
  Ref<Stored>& stored = arrays_.emplace_back();
  const size_t first = position_of(operand, operands_);
  if (first + 1 < arrays_.size()) {
    add_to_key(std::array{static_cast<int64_t>(first)});
    return true;
  }
  const Library* library = is_atom(operand) ? nullptr : &library_of(operand);
  if (library == nullptr || library->is_scalar) {
    add_to_key(std::array{reinterpret_cast<int64_t>(operand.ptr())});
    return true;
  }
  if (library->term.is_none() || !library->is_array.is_none()) return false;
  stored = try_to_read(operand, stream_);
  if (!stored || stored->view().is_copy) return false;
  const View& view = stored->view();
  const AnyArray& array = view.array;
  const int64_t flags = int64_t{array.device().ordinal()} << 16 | static_cast<int64_t>(array.type()) << 8 |
                        (array.device().is_gpu() ? 2 : 0) | (view.is_read_only ? 1 : 0);
  add_to_key(std::array{reinterpret_cast<int64_t>(library), reinterpret_cast<int64_t>(view.library), flags});
  add_to_key({array.shape_info(), std::to_address(array.strides().end())});
  return true;
}

// The order of reads and writes depends on which arrays overlap.
bool Repeats::have_separate_memory() const {
  for (size_t i = 0; i < arrays_.size(); ++i) {
    for (size_t j = 0; arrays_[i] && j < i; ++j) {
      if (arrays_[j] && arrays_[i]->span.overlaps(arrays_[j]->span)) return false;
    }
  }
  return true;
}

}  // namespace dyad::python
