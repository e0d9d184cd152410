// Reads a DLPack tensor as a view.
#include <dyad/any_array.h>
#include <fmt/format.h>

#include "engine/shape_info_builder.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

DType dlpack_type(const DlpackTensor& tensor) {
  enum TypeCode { kInt = 0, kUInt = 1, kFloat = 2, kBFloat = 4, kBool = 6 };
  for (int i = 0; i < kDTypeCount && tensor.lanes == 1; ++i) {
    const auto type = static_cast<DType>(i);
    const TypeCode code = type == DType::Bool       ? kBool
                          : type == DType::BFloat16 ? kBFloat
                          : is_float(type)          ? kFloat
                          : is_signed_integer(type) ? kInt
                                                    : kUInt;
    if (code == tensor.type_code && 8 * size_of(type) == tensor.bits) return type;
  }
  refuse(fmt::format("the DLPack tensor's type (code {}, {} bits, {} lanes) is not supported",
                     tensor.type_code, tensor.bits, tensor.lanes),
         Error::Cause::Type);
}

Device dlpack_device(int device_type, int device_id, cudaStream_t stream) {
  enum DeviceType { kCpu = 1, kCuda = 2, kCudaHost = 3, kCudaManaged = 13 };
  if (device_type == kCpu || device_type == kCudaHost) return Device::cpu();
  if (device_type == kCuda && device_id >= 0) return Device::gpu(stream, device_id);
  if (device_type == kCuda) refuse(fmt::format("the DLPack tensor has the negative device id {}", device_id));
  if (device_type == kCudaManaged) return Device::gpu(stream);
  refuse(fmt::format("the DLPack tensor has device type {}, which is neither the CPU nor CUDA", device_type));
}

}  // namespace

AnyArray AnyArray::from_fields(const DlpackTensor& tensor, cudaStream_t stream, Owner owner) {
  const DType type = dlpack_type(tensor);
  require_rank(tensor.rank);
  if (tensor.rank > 0 && tensor.shape == nullptr) refuse("the DLPack tensor's shape is null");
  const void* first =
      tensor.data == nullptr ? nullptr : static_cast<const char*>(tensor.data) + tensor.byte_offset;
  const Extents shape(tensor.shape, static_cast<size_t>(tensor.rank));
  const Device device = dlpack_device(tensor.device_type, tensor.device_id, stream);
  if (tensor.strides == nullptr) return view(first, type, shape, device, std::move(owner));
  return view(first, type, shape, Extents(tensor.strides, shape.size()), device, std::move(owner));
}

}  // namespace dyad::inline DYAD_ABI
