#include "support/legacy_classes.h"

#include <loops/pairwise_bool.h>
#include <loops/pairwise_int.h>
#include <loops/pairwise_transform.h>

#include <utility>

namespace dyad::test {
namespace {

using namespace functions::pairwise_transforms;

template <class Class, class X, class Y, class Z>
LegacyClass members_of(Family family) {
  return {{family, {kDType<X>, kDType<Y>, kDType<Z>}, 2}, Class::exec, Class::exec, Class::executeCudaShaped};
}

template <int kIndex>
void add_classes(std::vector<LegacyClass>& classes) {
  using X = TypeOf<static_cast<DType>(kIndex)>;
  using Y = TypeOf<static_cast<DType>((kIndex + 3) % kDTypeCount)>;
  using Z = TypeOf<static_cast<DType>((kIndex + 7) % kDTypeCount)>;
  classes.push_back(members_of<PairWiseTransform<X, X, X>, X, X, X>(Family::Transform));
  classes.push_back(members_of<PairWiseTransform<X, Y, Z>, X, Y, Z>(Family::Transform));
  classes.push_back(members_of<PairWiseBoolTransform<X, bool>, X, X, bool>(Family::Bool));
  if constexpr (is_integer(kDType<X>))
    classes.push_back(members_of<PairWiseIntTransform<X>, X, X, X>(Family::Int));
}

const std::vector<LegacyClass>& legacy_classes() {
  static const auto classes = []<int... kIndices>(std::integer_sequence<int, kIndices...>) {
    std::vector<LegacyClass> all;
    (add_classes<kIndices>(all), ...);
    return all;
  }(std::make_integer_sequence<int, kDTypeCount>());
  return classes;
}

}  // namespace

const std::vector<Signature>& legacy_signatures() {
  static const auto signatures = [] {
    std::vector<Signature> all;
    for (const LegacyClass& each : legacy_classes()) all.push_back(each.signature);
    return all;
  }();
  return signatures;
}

const LegacyClass& legacy_class_for(const Job& job) {
  for (const LegacyClass& each : legacy_classes()) {
    const auto [x, y, z] = each.signature.types;
    if (each.signature.family == job.entry().family && x == job.x.type && y == job.y.type && z == job.z.type)
      return each;
  }
  throw std::logic_error("no legacy class for " + job.describe());
}

View legacy_extras(const Job& job) {
  const DType type = job.entry().family == Family::Transform ? job.z.type : job.x.type;
  return View::of(type, {job.extras.begin(), job.extras.end()});
}

Job with_legacy_extras(Job job) {
  const Values values = legacy_extras(job).values();
  job.extras.assign(values.begin(), values.end());
  return job;
}

}  // namespace dyad::test
