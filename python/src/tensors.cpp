#include "tensors.h"

#include <dlpack/dlpack.h>

#include <algorithm>
#include <numeric>

#include "protocols.h"

namespace dyad::python {
namespace {

// A global of one of PyTorch's modules.
struct Setting {
  nb::object space, name, usual_value;

  [[nodiscard]] bool is_usual() const { return usual_value.is(PyDict_GetItem(space.ptr(), name.ptr())); }
};

struct Torch {
  DLPackDLTensorFromPyObjectNoSync describe = nullptr;
  nb::object tensor_class, types;
  nb::object requires_grad, is_neg, storage_offset, is_tracing;
  std::vector<Setting> settings;
  nb::object empty_on_cpu, empty_on_gpu, current_gpu;
};

Torch& torch = *new Torch;  // Python has gone by the time that C++ would free it.

bool method_gives(nb::handle wanted, nb::handle method, PyObject* self) {
  return gives(wanted, [&] { return PyObject_Vectorcall(method.ptr(), &self, 1, nullptr); });
}

uint64_t count_from(nb::handle method) { return nb::cast<uint64_t>(invoke(method)); }

// A tensor's storage, and where its memory was when an Array viewed it.
struct HeldStorage {
  nb::object data_ptr, nbytes;  // These bound methods keep the storage alive.
  uint64_t address = count_from(data_ptr), size = count_from(nbytes);
};

// The engine refuses a null address, but PyTorch adds the offset to it.
bool may_lack_memory(nb::handle tensor, const void* data) {
  constexpr uintptr_t kPastAnyOffset = uintptr_t{1} << 44;
  return reinterpret_cast<uintptr_t>(data) < kPastAnyOffset &&
         !method_gives(nb::int_(0), torch.storage_offset, tensor.ptr());
}

nb::tuple dense_strides(Extents shape, Order order, const AnyArray& like) {
  std::array<size_t, DYAD_MAX_RANK> all_axes;
  const std::span fastest_first = std::span(all_axes).first(shape.size());
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  if (!std::ranges::equal(like.shape(), shape)) {
    if (order == Order::Fortran) std::ranges::reverse(fastest_first);
  } else if (!like.is_contiguous() && std::ranges::count(like.strides(), 0) == 0) {
    std::ranges::sort(fastest_first, {}, [&](size_t axis) {
      return std::tuple(std::abs(like.strides()[axis]), shape[axis], ~axis);
    });
  }
  std::array<int64_t, DYAD_MAX_RANK> strides;
  uint64_t stride = 1;  // It may wrap, since PyTorch refuses such a shape.
  for (const size_t axis : fastest_first)
    strides[axis] = static_cast<int64_t>(std::exchange(stride, stride * std::max<int64_t>(shape[axis], 1)));
  return to_tuple({strides.data(), shape.size()});
}

}  // namespace

bool SteadyModes::are_usual() {
  if (state_ == State::Usual) return true;
  const bool are_usual = std::ranges::all_of(torch.settings, &Setting::is_usual) &&
                         gives(Py_False, [] { return PyObject_CallNoArgs(torch.is_tracing.ptr()); });
  if (are_usual && state_ == State::Unchecked) state_ = State::Usual;
  return are_usual;
}

bool is_plain_tensor(nb::handle tensor) {
  return SteadyModes::are_usual() &&
         gives(Py_False, [&] { return PyObject_GetAttr(tensor.ptr(), torch.requires_grad.ptr()); }) &&
         method_gives(Py_False, torch.is_neg, tensor.ptr());
}

bool read_plain_tensor(nb::handle tensor, nb::handle name, std::optional<View>& view) {
  if (torch.describe == nullptr) return false;
  DLTensor fields;
  if (torch.describe(tensor.ptr(), &fields) != 0) {
    PyErr_Clear();
    return false;
  }
  // The fields point into the tensor, so they are read before any call that may let another thread run.
  read_dlpack(fields, name, view);
  if (may_lack_memory(tensor, fields.data)) view.reset();
  return view.has_value();
}

std::pair<nb::object, nb::object> hold_tensor(nb::handle tensor) {
  static const nb::handle untyped_storage = interned("untyped_storage");
  static const nb::handle data_ptr = interned("data_ptr");
  static const nb::handle nbytes = interned("nbytes");
  static const nb::handle detach = interned("detach");
  const nb::object storage = invoke(nb::getattr(tensor, untyped_storage));
  HeldStorage held{storage.attr(data_ptr), storage.attr(nbytes)};
  // Module.to() gives the tensor itself another storage, type and device.
  return {invoke(nb::getattr(tensor, detach)), nb::cast(std::move(held))};
}

void require_unmoved(nb::handle keeper, nb::handle name) {
  const auto& held = nb::cast<const HeldStorage&>(keeper);
  if (count_from(held.data_ptr) != held.address || count_from(held.nbytes) < held.size) {
    fail(PyExc_ValueError,
         "{} views a tensor whose memory has since moved, as in resize_ or share_memory_; call dyad.asarray "
         "on "
         "the tensor again",
         name);
  }
}

nb::object new_tensor(nb::handle like, const AnyArray& elements_of_like, DType type, Extents shape,
                      Order order) {
  const Device device = elements_of_like.device();
  const nb::handle empty = device.is_gpu() ? torch.empty_on_gpu : torch.empty_on_cpu;
  if (empty.is_none() || !like.type().is(torch.tensor_class) ||
      (device.is_gpu() && nb::cast<int>(invoke(torch.current_gpu)) != device.ordinal()))
    return {};
  return invoke(empty, to_tuple(shape), dense_strides(shape, order, elements_of_like),
                nb::handle(PyList_GetItem(torch.types.ptr(), static_cast<int>(type))));
}

void connect_torch(const nb::kwargs& fields) {
  const nb::object cls = fields["tensor_class"];
  torch = {.tensor_class = cls,
           .types = fields["types"],
           .requires_grad = nb::borrow(interned("requires_grad")),
           .is_neg = cls.attr("is_neg"),
           .storage_offset = cls.attr("storage_offset"),
           .is_tracing = fields["is_tracing"],
           .settings = {},
           .empty_on_cpu = fields["empty_on_cpu"],
           .empty_on_gpu = fields["empty_on_gpu"],
           .current_gpu = fields["current_gpu"]};
  for (const nb::handle each : fields["settings"]) torch.settings.push_back({each[0], each[1], each[2]});

  const nb::object capsule = nb::getattr(cls, "__dlpack_c_exchange_api__", nb::none());
  const auto* api = contents_of<DLPackExchangeAPI>(capsule, "dlpack_exchange_api");
  if (api != nullptr && api->header.version.major == DLPACK_MAJOR_VERSION)
    torch.describe = api->dltensor_from_py_object_no_sync;
}

void bind_tensors(nb::module_& module) {
  module.def("connect_torch", connect_torch);
  const nb::class_<HeldStorage> held_storage(module, "HeldStorage");
}

}  // namespace dyad::python
