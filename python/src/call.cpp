#include "call.h"

#include <sys/mman.h>

#include <algorithm>

namespace dyad::python {
namespace {

bool has_allocator(const View& view) { return view.library != nullptr && !view.library->empty.is_none(); }

int rank_of(const View& view) {
  return rank_as_leader(view.library, view.array.device().is_gpu(), view.array.shape().size());
}

bool broadcast_to_exactly(std::span<const Operand> inputs, Extents shape) {
  size_t rank = 0;
  uint64_t spanned_axes = 0;
  for (const Operand& input : inputs) {
    const Extents own = input.view() != nullptr ? input.view()->array.shape() : Extents();
    if (own.size() > shape.size()) return false;
    rank = std::max(rank, own.size());
    size_t axis = shape.size() - own.size();
    for (const int64_t extent : own) {
      if (extent != shape[axis] && extent != 1) return false;
      spanned_axes |= uint64_t{extent == shape[axis]} << axis;
      ++axis;
    }
  }
  return rank == shape.size() && spanned_axes == (uint64_t{1} << rank) - 1;
}

}  // namespace

Names::Names(const std::vector<std::string>& input_names, const std::vector<std::string>& output_names)
    : for_engine(input_names) {
  for (const std::string& name : input_names) inputs.emplace_back(name.c_str());
  for (const std::string& name : output_names) outputs.emplace_back(name.c_str());
  for_engine.insert(for_engine.end(), output_names.begin(), output_names.end());
}

void Call::add(std::span<Operand> inputs, std::span<const Operand> outputs) {
  for (const Operand& output : outputs) add_output(output, &output == outputs.data());
  for (const Operand& input : inputs) {
    if (input.view() == nullptr) continue;
    add_input(input);
    if (!outputs.empty()) continue;
    gives_arrays_ = gives_arrays_ || input.role() == Library::Role::Array;
    if (leader_ == nullptr || rank_of(*input.view()) > rank_of(*leader_->view())) leader_ = &input;
  }
  if (on_gpu_ != nullptr) std::ranges::for_each(inputs, &Operand::read_host_element);
}

void Call::add_output(const Operand& output, bool is_first) {
  add_array(output, true);
  if (is_first) elements_ += std::min(output.view()->array.size(), kElementsOfLongCall);
}

void Call::add_array(const Operand& operand, bool is_output) {
  const View& view = *operand.view();
  if (view.array.device().is_gpu()) {
    streams_.add(view);
    on_gpu_ = &operand;
    has_only_tensors_on_gpu_ = has_only_tensors_on_gpu_ && view.library != nullptr && view.library->is_tensor;
  } else if (is_output || view.array.size() != 1) {
    kept_on_host_ = &operand;
  }
}

void Call::check_devices() const {
  if (on_gpu_ != nullptr && kept_on_host_ != nullptr) {
    fail(PyExc_ValueError,
         "{} is on a GPU, but {} is on the host; only an input of one element may stay there",
         on_gpu_->name(), kept_on_host_->name());
  }
  if (on_gpu_ == nullptr && has_stream_)
    fail(PyExc_ValueError, "stream is given, but no operand is on a GPU");
}

AnyArray Call::allocate(DType type, Extents shape, Order order) {
  const auto from_library = [&] {
    results_.push_back(leader_->allocate_like(type, shape, order));
    Operand result;
    result.read_new(results_.back(), names_->outputs[results_.size() - 1]);
    advise_huge_pages(result.view()->array);
    return result.view()->array;
  };
  const auto from_dyad = [&] {
    const Device device = streams_.is_gpu() ? Device::gpu(nullptr, streams_.ordinal()) : Device::cpu();
    const View view = own_view(AnyArray::empty(type, shape, device, order));
    if (streams_.is_gpu()) streams_.add(view);
    results_.push_back(invoke(package().wrap, view));
    return view.array;
  };
  const AnyArray array = leader_ != nullptr && has_allocator(*leader_->view()) ? from_library() : from_dyad();
  elements_ = array.size();
  if (results_.size() == names_->outputs.size()) start();
  return array;
}

void Call::start() {
  // A launch blocks when the GPU's queue is full, so any call there may be long.
  if (streams_.is_gpu() || std::max(elements_, reduced_elements_) >= kElementsOfLongCall) released_.emplace();
  if (streams_.is_gpu()) streams_.fork();
}

void Call::finish() {
  streams_.join();
  released_.reset();
}

std::vector<nb::object> Call::finished_results() {
  const Library* library = leader_ != nullptr ? leader_->view()->library : nullptr;
  if (library == nullptr) return std::move(results_);
  for (nb::object& result : results_) {
    if (gives_arrays_) {
      result = invoke(package().asarray, result);
    } else if (!library->adopt.is_none()) {
      result = invoke(library->adopt, leader_->origin(), result);
    }
  }
  return std::move(results_);
}

int rank_as_leader(const Library* library, bool is_gpu, size_t axes) {
  const bool makes_results = library != nullptr && (!library->empty.is_none() || !library->adopt.is_none());
  return (is_gpu ? 4 : 0) + (axes > 0 ? 2 : 0) + (makes_results ? 1 : 0);
}

void advise_huge_pages(const AnyArray& result) {
  constexpr size_t kHugePage = 2 << 20;
  void* start = result.data();
  size_t bytes = static_cast<size_t>(result.size()) * size_of(result.type());
  if (bytes >= 2 * kHugePage && !result.device().is_gpu() &&
      std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

void check_shape(std::span<const Operand> inputs, const Operand& output) {
  const Extents shape = output.view()->array.shape();
  if (broadcast_to_exactly(inputs, shape)) return;
  nb::list shapes;
  for (const Operand& input : inputs) {
    if (input.view() == nullptr) {
      shapes.append(nb::str("{} is a number").format(input.name()));
    } else {
      shapes.append(nb::str("{} has shape {}").format(input.name(), to_tuple(input.view()->array.shape())));
    }
  }
  fail(PyExc_ValueError, "{} has shape {}, but must have the shape that the inputs broadcast to: {}",
       output.name(), to_tuple(shape), nb::str(", ").attr("join")(shapes));
}

void check_type(DType dtype, const Operand& output) {
  const DType own = output.view()->array.type();
  if (dtype != DType::None && dtype != own)
    fail(PyExc_TypeError, "dtype is {}, but {} is {}", name_of(dtype), output.name(), name_of(own));
}

void WriteNotes::add(const Operand& output) {
  const Library* library = output.view()->library;
  if (library == nullptr || library->note_writes.is_none()) return;
  if (library != library_) send();
  library_ = library;
  arrays_.push_back(output.origin());
}

void WriteNotes::send() {
  if (arrays_.empty()) return;
  const nb::object tuple = nb::steal(PyTuple_New(std::ssize(arrays_)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (Py_ssize_t i = 0; i < std::ssize(arrays_); ++i)
    PyTuple_SetItem(tuple.ptr(), i, arrays_[i].release().ptr());
  arrays_.clear();
  invoke(library_->note_writes, tuple);
}

}  // namespace dyad::python
