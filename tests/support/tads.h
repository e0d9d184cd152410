// Calls of the scalar and broadcast tables, which either device must get right. dyad_exec on dense copies
// judges them.
#pragma once

#include "support/legacy_classes.h"

namespace dyad::test {

enum class Form { Scalar, ScalarByTads, Broadcast, BroadcastByTads, InverseByTads };

struct TableJob {
  Job job;
  Form form;
  int op_num;
  std::vector<int> dimension{};
  // These are the shape info and the offsets of the input's TADs, and then of z's. Any may be empty, for
  // null.
  std::array<std::vector<int64_t>, 4> buffers{};

  [[nodiscard]] bool has_tads() const { return form != Form::Scalar && form != Form::Broadcast; }
  [[nodiscard]] bool is_scalar() const { return form == Form::Scalar || form == Form::ScalarByTads; }
  // A range counts this many TADs or elements.
  [[nodiscard]] int64_t parts() const;
};

// Where a job's arguments are, for one call.
struct TableArguments {
  char* data[3];
  const int64_t* info[3];
  void* extras;
  const int* dimension;
  const int64_t* buffers[4];
};

// These call the legacy classes. The second takes the stream's address.
void call_class(const TableJob& job, const TableArguments& arguments, Range range);
void call_class_on_gpu(const TableJob& job, const TableArguments& arguments, dim3& dims,
                       cudaStream_t* stream);

// Calls use(the same call for dyad.h), and throws if that gives a bad status.
void call_c(const TableJob& job, const TableArguments& given,
            const std::function<int(const dyad_legacy_call&)>& use);

using TableEngine = std::function<void(const TableJob&)>;

// This takes every op of every table in every form, with TADs named by axes, by buffers, and by buffers in no
// order.
void check_tables(const TableEngine& engine);
void check_tad_refusals(const TableEngine& engine);
// x -= x[0], in which y is one of z's own TADs.
void check_tad_overlap(const TableEngine& engine);

}  // namespace dyad::test
