// Seeded sweeps that any engine must pass. The reference judges dyad_exec on dense arrays, and those results
// judge every other layout, entry and device bit for bit.
#pragma once

#include "support/job.h"

namespace dyad::test {

struct Signature {
  Family family;
  Types types;
  int least_arity = 1;  // The legacy classes run only ops of two operands.

  [[nodiscard]] bool has(const Op& op) const {
    return op.family == family && op.arity >= least_arity && op.arity <= 2;
  }
};

Shape random_shape(Random& random);
// z's shape, one that broadcasts to it, a scalar, or another of the same length.
Shape random_input_shape(Random& random, Shape shape);

// Each family with x and y of one type, and with every mix that it accepts.
std::vector<Signature> uniform_signatures();
std::vector<Signature> all_signatures();

// Every op of each signature, with each of its extras, on all pairs of edge values and `count` random ones.
void for_each_dense_job(const std::vector<Signature>& signatures, int64_t count, const Engine& visit);

// A random op of a random signature, with all three operands dense.
Job random_dense_job(Random& random, const std::vector<Signature>& signatures, int64_t length);

// Floor divisions of each integer type, with dividends on and beside multiples of their divisors.
void for_each_hard_quotient_job(const Engine& visit);

// The engine writes the bits of dyad_exec on dense copies of the inputs, and nothing else.
void check_same_bits(const Engine& engine, const Job& job);

// Random ops on random shapes, strides, offsets and broadcasts.
void for_each_scattered_job(const std::vector<Signature>& signatures, int trials, const Engine& visit);

void check_large_layouts(const Engine& engine);

// Rows that start at every offset from 16 bytes.
void check_unaligned_rows(const Engine& engine);
// It has a section for each type.
void check_scalar_operands(const Engine& engine);

// The result is as if the inputs had been copied first.
void check_overlaps(const Engine& engine);
// Views that share memory harmlessly, which even device-resident shape infos allow.
void check_aliases(const Engine& engine);

}  // namespace dyad::test
