#include "support/job.h"

#include <dyad/dyad.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ops/extras.h>

#include <cstring>
#include <numeric>

#include "support/reference.h"

namespace dyad::test {
namespace {

int64_t length_of(const Shape& extents) {
  return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies<>());
}

}  // namespace

View View::dense(DType type, const Shape& extents) {
  const Dims strides = dense_strides(extents);
  return {type, extents, Shape(strides.begin(), strides.begin() + std::ssize(extents)), 0,
          std::make_shared<std::vector<char>>(length_of(extents) * size_of(type), '\x5a')};
}

View View::of(DType type, const Values& values) { return of(type, values, {std::ssize(values)}); }

View View::of(DType type, const Values& values, const Shape& extents) {
  View view = dense(type, extents);
  for (int64_t i = 0; i < view.length(); ++i)
    store(type, from_real(values[i % values.size()], type), view.element(i));
  return view;
}

View View::random(Random& random, DType type, const Shape& extents) {
  constexpr int64_t kPeriod = 2003;  // a prime, so that rows and tiles do not repeat
  View view = dense(type, extents);
  const int64_t size = size_of(type);
  char* data = view.data();
  for (int64_t i = 0, length = view.length(); i < length; i += i < kPeriod ? 1 : kPeriod) {
    if (i < kPeriod) store(type, random_value(random, type), data + i * size);
    if (i >= kPeriod) std::copy_n(data, std::min(kPeriod, length - i) * size, data + i * size);
  }
  return view;
}

View View::scattered(Random& random, DType type, const Shape& extents) {
  std::vector<size_t> order(extents.size());
  std::iota(order.rbegin(), order.rend(), size_t{0});
  if (below(random, 2) == 0) std::ranges::shuffle(order, random);

  Shape strides(extents.size());
  int64_t offset = below(random, 2) * below(random, 19);
  int64_t step = 1;
  for (const size_t axis : order) {
    if (below(random, 6) == 0) step *= 2 + below(random, extents.size() > 3 ? 1 : 4);
    const bool backward = below(random, 10) == 0;
    strides[axis] = backward ? -step : step;
    offset += backward ? (extents[axis] - 1) * step : 0;
    step *= extents[axis] + (below(random, 4) == 0 && extents[axis] > 3 ? below(random, 6) : 0);
  }
  return View::random(random, type, {step + 40}).with(extents, strides, offset);
}

View View::with(Shape new_extents, Shape new_strides, int64_t new_offset) const {
  return {type, std::move(new_extents), std::move(new_strides), new_offset, storage};
}

View View::cloned() const {
  return {type, extents, strides, offset, std::make_shared<std::vector<char>>(*storage)};
}

View View::holding(const View& elements) const {
  View clone = cloned();
  for (int64_t i = 0, count = length(); i < count; ++i)
    std::copy_n(elements.element(i), size_of(type), clone.element(i));
  return clone;
}

std::string View::describe() const {
  return fmt::format("{} {} strides {} +{}", name_of(type), extents, strides, offset);
}

int64_t View::length() const { return length_of(extents); }

char* View::element(int64_t index) const {
  int64_t position = 0;
  for (size_t axis = extents.size(); axis-- > 1;) {
    position += index % extents[axis] * strides[axis];
    index /= extents[axis];
  }
  return data() + (position + (extents.empty() ? 0 : index * strides[0])) * size_of(type);
}

Values View::values() const {
  Values all(static_cast<size_t>(length()));
  for (size_t i = 0; i < all.size(); ++i) all[i] = at(static_cast<int64_t>(i));
  return all;
}

View View::paired_with(const Shape& shape) const {
  View spread = *this;
  const int64_t count = length_of(shape);
  if (length() != count) {
    spread = with(shape, Shape(shape.size()), offset);
    for (size_t i = 1; i <= extents.size(); ++i) {
      if (extents[extents.size() - i] != 1) spread.strides[shape.size() - i] = strides[strides.size() - i];
    }
  }
  View flat = dense(type, {count});
  for (int64_t i = 0; i < count; ++i) std::copy_n(spread.element(i), size_of(type), flat.element(i));
  return flat;
}

std::string Job::describe() const {
  return fmt::format("{}{}: x {}; y {}; z {}", name(), extras, x.describe(), y.describe(), z.describe());
}

void require_ok(int status) {
  if (status != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

void run_on_cpu(const Job& job) {
  require_ok(dyad_exec(job.family(), job.op_num(), job.x.data(), job.x.shape_info().data(), job.y.data(),
                       job.y.shape_info().data(), job.z.data(), job.z.shape_info().data(), job.extras.data(),
                       static_cast<int>(job.extras.size())));
}

std::string find_wrong_value(const Job& finished) {
  const View x = finished.x.paired_with(finished.z.extents);
  const View y = finished.y.paired_with(finished.z.extents);
  const View& z = finished.z;
  for (int64_t i = 0; i < x.length(); ++i) {
    const Expected wanted = expected(finished.entry(), finished.types(), x.at(i), y.at(i), finished.extras);
    const bool is_clean_bool = z.type != DType::Bool || *z.element(i) == 0 || *z.element(i) == 1;
    if (!is_right(wanted, z.at(i), z.type) || !is_clean_bool) {
      return fmt::format("{}: x = {:.21g}, y = {:.21g} gave {:.21g}, not {:.21g}", finished.describe(),
                         x.at(i), y.at(i), z.at(i), wanted.value);
    }
  }
  return {};
}

std::string find_difference(const View& got, const View& wanted) {
  const auto size = static_cast<size_t>(size_of(got.type));
  for (size_t at = 0; at < got.storage->size(); at += size) {
    const char* a = got.storage->data() + at;
    const char* b = wanted.storage->data() + at;
    if (std::memcmp(a, b, size) != 0 && !(std::isnan(load(got.type, a)) && std::isnan(load(got.type, b)))) {
      return fmt::format("stored element {} is {:.21g}, not {:.21g}", at / size, load(got.type, a),
                         load(got.type, b));
    }
  }
  return {};
}

std::vector<std::vector<double>> extras_to_try(const Op& row) {
  const Extras extras = row.extras;
  std::vector<std::vector<double>> all;
  if (!extras.required) all.emplace_back();
  for (int variant = 0; variant < (extras.has_mode ? ops::kConditionCount : 2 * extras.count); ++variant) {
    std::vector<double> values =
        variant % 2 == 0 ? std::vector{3.0, 2.0, 1.0, 0.0} : std::vector{0.5, 8.0, 300.0, 0.0};
    if (variant % 5 == 3) values[0] = -2;
    values.resize(extras.count);
    if (extras.has_mode) values.back() = variant;
    all.push_back(values);
  }
  return all;
}

}  // namespace dyad::test
