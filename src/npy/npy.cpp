#include <dyad/npy.h>

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "array/shapes.h"
#include "npy/bad_content.h"
#include "npy/header.h"
#include "npy/output_file.h"

namespace dyad::inline DYAD_ABI {
namespace {

constexpr int64_t kPieceBytes = 16 << 20;

// Returns nothing for a source that cannot seek, such as a pipe.
std::optional<int64_t> bytes_left(std::streambuf& source) {
  const std::streamoff here = source.pubseekoff(0, std::ios::cur, std::ios::in);
  const std::streamoff end =
      here < 0 ? -1 : std::streamoff(source.pubseekoff(0, std::ios::end, std::ios::in));
  if (end < 0) return std::nullopt;
  source.pubseekpos(here, std::ios::in);
  return end - here;
}

}  // namespace

AnyArray load_npy(std::istream& stream, const std::string& name, const NpyProgress& progress) try {
  std::streambuf& source = *stream.rdbuf();
  const detail::npy::Header header = detail::npy::read_header(source);
  const DType type = header.stored.type;
  const auto total = static_cast<int64_t>(detail::bytes_for(type, header.shape));
  const auto require_all = [&](int64_t found) {
    if (found >= total) return;
    throw detail::npy::BadContent(
        fmt::format("it is truncated: {} of shape {} takes {} bytes, but {} follow the header", name_of(type),
                    shape_text(header.shape), total, found));
  };
  require_all(bytes_left(source).value_or(total));
  const AnyArray array =
      AnyArray::empty(type, header.shape, Device::cpu(), header.is_fortran_order ? Order::Fortran : Order::C);
  char* const data = static_cast<char*>(array.data());
  for (int64_t done = 0; done < total; done += kPieceBytes) {
    if (progress) progress(done, total);
    const int64_t wanted = std::min(kPieceBytes, total - done);
    const int64_t found = source.sgetn(data + done, wanted);
    if (found < wanted) require_all(done + found);
  }
  if (header.stored.is_swapped) {
    const int size = size_of(type);
    for (int64_t at = 0; at < total; at += size) std::reverse(data + at, data + at + size);
  }
  return array;
} catch (const detail::npy::BadContent& error) {
  throw Error(DYAD_BAD_ARGUMENT, fmt::format("cannot read {}: {}", name, error.what()));
} catch (const Error& error) {
  throw Error(error.status(), fmt::format("cannot read {}: {}", name, error.what()));
}

AnyArray load_npy(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path.native());
  try {
    return load_npy(file, path.native());
  } catch (const std::ios::failure& error) {
    throw std::system_error(error.code(), "cannot read " + path.native());
  }
}

void save_npy(const std::filesystem::path& path, const AnyArray& array, const NpyProgress& progress) {
  const bool is_fortran_order = !array.is_contiguous() && array.transposed().is_contiguous();
  const AnyArray ready =
      (is_fortran_order ? array.transposed() : array).contiguous(array.type(), Device::cpu());
  detail::npy::OutputFile file(path);
  file.write(detail::npy::format_header(array.type(), {array.shape().begin(), array.shape().end()},
                                        is_fortran_order));
  const std::string_view elements(static_cast<const char*>(ready.data()),
                                  detail::bytes_for(array.type(), array.shape()));
  for (size_t done = 0; done < elements.size(); done += kPieceBytes) {
    if (progress) progress(static_cast<int64_t>(done), std::ssize(elements));
    file.write(elements.substr(done, kPieceBytes));
  }
  file.flush();
  if (progress) progress(std::ssize(elements), std::ssize(elements));
  file.commit();
}

bool save_npy_would_replace_other_data(const std::filesystem::path& path) {
  if (!detail::npy::is_replaced(path)) return false;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path.native());
  std::string start(detail::npy::kMagic.size(), '\0');
  file.read(start.data(), std::ssize(start));
  return file.gcount() > 0 && start != detail::npy::kMagic;
}

}  // namespace dyad::inline DYAD_ABI
