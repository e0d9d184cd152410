#include "fuzz/fuzz.h"

#include <dyad/dyad.h>
#include <ops/promotion.h>

#include <cstring>
#include <sstream>

#include <dyad/npy.h>
#include "support/job.h"

namespace dyad::fuzz {
namespace {

using namespace test;

void insist(bool holds, const std::string& promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken promise: %s\n", promise.c_str()));
  std::abort();
}

// Past its end it gives zeros.
class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  int byte() {
    const int value = rest_.empty() ? 0 : rest_.front();
    rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
    return value;
  }

  // Usually small, and sometimes a power of two or anything at all.
  int64_t word() {
    const int first = byte();
    if (first < 200) return first;
    if (first < 240) return 199 - first;
    if (first < 250)
      return static_cast<int64_t>((uint64_t{1} << byte() % 64) + static_cast<uint64_t>(first - 245));
    uint64_t bits = 0;
    for (int i = 0; i < 8; ++i) bits = bits << 8 | static_cast<uint64_t>(byte());
    return static_cast<int64_t>(bits);
  }

  DType type() { return static_cast<DType>(byte() % kDTypeCount); }
  int64_t type_bits() { return byte() < 240 ? shape_info_bits(type()) : word(); }

  std::vector<double> extras() {
    std::vector<double> values(static_cast<size_t>(byte() % 5));
    for (double& value : values)
      value = byte() < 240 ? static_cast<double>(word()) : ieee::bit_cast<double>(word());
    return values;
  }

  // Sometimes of no table.
  std::pair<int, int> op() {
    const auto index = static_cast<size_t>(byte());
    if (index >= 3 * size_t{kOpCount}) return {static_cast<int>(word()), static_cast<int>(word())};
    const Op& entry = kCatalogue[index % kOpCount];
    return {static_cast<int>(entry.family), op_num_of(entry.id)};
  }

  // Exactly as long as its rank needs, so that a sanitizer sees a read past it.
  std::vector<int64_t> shape_info() {
    std::vector<int64_t> words{word()};
    if (words[0] < 0 || words[0] > kMaxRank) return words;
    for (int64_t i = 0; i < 2 * words[0]; ++i) words.push_back(word());
    words.insert(words.end(), {type_bits(), word(), 'c'});
    return {words.begin(), words.end()};
  }

 private:
  Bytes rest_;
};

constexpr int64_t kMostBytes = 1 << 16;
constexpr int64_t kMostElements = 5000;

// An array in memory of exactly its span, or with null data if it is invalid or too large to try.
struct Buffer {
  explicit Buffer(std::vector<int64_t> words) : info(std::move(words)) {
    ShapeRef array{};
    if (read_shape_info(info.data(), DType::None, kZ, array)) return;
    if (array.high - array.low > kMostBytes || array.length > kMostElements) return;
    Random random(info.size());
    view = test::View::random(random, array.type, {(array.high - array.low) / size_of(array.type)})
               .with({array.extents, array.extents + array.rank}, {array.strides, array.strides + array.rank},
                     -array.low / size_of(array.type));
    data = array.length > 0 ? view.data() : nullptr;
  }

  std::vector<int64_t> info;
  test::View view{};
  char* data = nullptr;
};

bool has_distinct_elements(const test::View& view) {
  std::vector<char*> elements(static_cast<size_t>(view.length()));
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = view.element(static_cast<int64_t>(i));
  std::ranges::sort(elements);
  return std::ranges::adjacent_find(elements) == elements.end();
}

// Runs call(z). A refusal must leave z alone, and a success must give what wanted() does on dense copies.
template <class Call, class Wanted>
bool judge(const Buffer& z, Call call, Wanted wanted) {
  if (z.data == nullptr) return call() == DYAD_OK;
  const test::View before = z.view.cloned();
  if (const int status = call(); status != DYAD_OK) {
    insist(status == DYAD_BAD_ARGUMENT && *dyad_last_error() != '\0', "a refusal has a cause");
    insist(*before.storage == *z.view.storage, "a refusal leaves z alone");
    return false;
  }
  if (has_distinct_elements(z.view)) {
    const std::string difference = find_difference(z.view, before.holding(wanted()));
    insist(difference.empty(), difference);
  }
  return true;
}

}  // namespace

bool shape_info(Bytes bytes) {
  Reader reader(bytes);
  const std::pair<int, int> op = reader.op();
  const std::vector<double> extras = reader.extras();
  const Buffer z(reader.shape_info());
  const Buffer x(reader.byte() % 2 == 0 ? z.info : reader.shape_info());
  const Buffer y(reader.byte() % 2 == 0 ? z.info : reader.shape_info());
  const auto call = [&] {
    return dyad_exec(op.first, op.second, x.data, x.info.data(), y.data, y.info.data(), z.data, z.info.data(),
                     extras.data(), static_cast<int>(extras.size()));
  };
  return judge(z, call, [&] {
    const Op& entry = *find_op(op.first, op.second);
    const Job dense{entry.id, x.view.paired_with(z.view.extents),
                    (entry.arity == 1 ? x : y).view.paired_with(z.view.extents),
                    test::View::dense(z.view.type, {z.view.length()}), extras};
    run_on_cpu(dense);
    return dense.z;
  });
}

bool program(Bytes bytes) {
  Reader reader(bytes);
  const Buffer z(reader.shape_info());
  std::vector<Buffer> buffers;
  // Both counts go a little past what one pass takes.
  std::vector<dyad_input> inputs(static_cast<size_t>(reader.byte() % 34));
  buffers.reserve(inputs.size());
  for (dyad_input& input : inputs) {
    const Buffer& buffer = buffers.emplace_back(reader.byte() % 2 == 0 ? z.info : reader.shape_info());
    input = {buffer.data, buffer.info.data()};
  }
  std::vector<dyad_step> steps(static_cast<size_t>(reader.byte() % 66));
  std::vector<std::vector<double>> extras(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto [family, number] = reader.op();
    extras[i] = reader.extras();
    steps[i] = {family,
                number,
                static_cast<int>(reader.word()),
                static_cast<int>(reader.word()),
                extras[i].data(),
                static_cast<int>(extras[i].size()),
                reader.byte() % 2 == 0 ? 0 : reader.type_bits()};
  }

  const auto call = [&] {
    return dyad_exec_fused(inputs.data(), static_cast<int>(inputs.size()), steps.data(),
                           static_cast<int>(steps.size()), z.data, z.info.data());
  };
  return judge(z, call, [&] {
    std::vector<test::View> values;
    values.reserve(buffers.size() + steps.size());
    for (const Buffer& buffer : buffers) values.push_back(buffer.view.paired_with(z.view.extents));
    for (size_t i = 0; i < steps.size(); ++i) {
      const Op& entry = *find_op(steps[i].family, steps[i].op_num);
      Job job{
          entry.id, values[steps[i].x], values[entry.arity == 1 ? steps[i].x : steps[i].y], {}, extras[i]};
      const DType type = i + 1 == steps.size() ? z.view.type
                         : steps[i].type != 0  ? dtype_from_bits(steps[i].type & kTypeBits)
                                               : result_type(job.entry(), job.x.type, job.y.type);
      job.z = values.emplace_back(test::View::dense(type, job.x.extents));
      run_on_cpu(job);
    }
    return values.back();
  });
}

bool npy(Bytes bytes) {
  std::istringstream file(std::string(bytes.begin(), bytes.end()));
  bool is_accepted = true;
  try {
    const AnyArray array = load_npy(file, "the input");
    insist(static_cast<size_t>(array.size()) * size_of(array.type()) < bytes.size(),
           "an array is no larger than its file");
    insist(!array.to_string().empty(), "an array prints");
  } catch (const std::runtime_error& error) {
    insist(std::string_view(error.what()).starts_with("cannot read "), error.what());
    is_accepted = false;
  }
  return is_accepted;
}

}  // namespace dyad::fuzz
