#include <dyad/layout.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/shape_info_builder.h"

namespace dyad::inline DYAD_ABI {

Layout read_layout(const int64_t* shape_info, const char* name) {
  return detail::layout_of(detail::read_shape(shape_info, DType::None, name));
}

std::string shape_text(Extents shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace dyad::inline DYAD_ABI
