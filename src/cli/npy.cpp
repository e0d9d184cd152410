#include "npy.h"

#include <fmt/format.h>

#include <algorithm>

#include "npy/bad_content.h"
#include "npy/header.h"
#include "npy/output_file.h"

namespace dyad::cli {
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

HostArray load_npy(std::istream& stream, const std::string& name, const NpyProgress& progress) try {
  std::streambuf& source = *stream.rdbuf();
  const detail::npy::Header header = detail::npy::read_header(source);
  const DType type = header.stored.type;
  const auto total = static_cast<int64_t>(detail::bytes_for(type, header.shape));
  const auto require_all = [&](int64_t found) {
    if (found >= total) return;
    throw detail::npy::BadContent(
        fmt::format("it is truncated: {} of shape {} takes {} bytes, but {} follow the header", name_of(type),
                    detail::format_shape(header.shape), total, found));
  };
  require_all(bytes_left(source).value_or(total));
  HostArray array(type, header.shape, header.is_fortran_order ? 'f' : 'c');
  for (int64_t done = 0; done < total; done += kPieceBytes) {
    progress(done, total);
    const int64_t wanted = std::min(kPieceBytes, total - done);
    const int64_t found = source.sgetn(array.data() + done, wanted);
    if (found < wanted) require_all(done + found);
  }
  if (header.stored.is_swapped) {
    const int size = size_of(type);
    for (int64_t at = 0; at < total; at += size) std::reverse(array.data() + at, array.data() + at + size);
  }
  return array;
} catch (const detail::npy::BadContent& error) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", name, error.what()));
} catch (const Error& error) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", name, error.what()));
}

void save_npy(const std::filesystem::path& path, const HostArray& array, const NpyProgress& progress) {
  detail::npy::OutputFile file(path);
  file.write(detail::npy::format_header(array.type(), array.shape(), array.order() == 'f'));
  const std::string_view elements(array.data(), array.bytes());
  for (size_t done = 0; done < elements.size(); done += kPieceBytes) {
    progress(static_cast<int64_t>(done), std::ssize(elements));
    file.write(elements.substr(done, kPieceBytes));
  }
  file.flush();
  progress(std::ssize(elements), std::ssize(elements));
  file.commit();
}

}  // namespace dyad::cli
