// NumPy's .npy files, of format versions 1 to 3. bfloat16 is stored as `V2`.
//
// Content that is not a supported array throws dyad::Error, and a failure to read or write throws
// std::system_error. Both name the file and the cause.
#pragma once

#include <dyad/array.h>

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace dyad::inline DYAD_ABI {

// It is told the bytes done and their total. It may throw, to stop the work.
using NpyProgress = std::function<void(int64_t done, int64_t total)>;

// These give an array on the host, of the file's type and order. `name` is for messages.
DYAD_EXPORT AnyArray load_npy(const std::filesystem::path& path);
DYAD_EXPORT AnyArray load_npy(std::istream& stream, const std::string& name,
                              const NpyProgress& progress = {});

// The file must hold T. To convert another type, use AnyArray::copy.
template <class T>
Array<T> load_npy(const std::filesystem::path& path) {
  const AnyArray array = load_npy(path);
  detail::require_type(array, kDType<T>, path.native());
  return detail::Access::make<Array<T>>(array);
}

// Takes an array of any layout, on either device. An existing file is replaced only once the new one is
// complete.
DYAD_EXPORT void save_npy(const std::filesystem::path& path, const AnyArray& array,
                          const NpyProgress& progress = {});

// Whether the path leads to a file that save_npy would replace, and that is neither empty nor a .npy file.
DYAD_EXPORT bool save_npy_would_replace_other_data(const std::filesystem::path& path);

template <class T>
void save_npy(const std::filesystem::path& path, const View<T>& view) {
  save_npy(path, view.any());
}

}  // namespace dyad::inline DYAD_ABI
