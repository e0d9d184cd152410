#include <dyad/dyad.h>
#include <stdio.h>

static void show(int status, const float* z) {
  if (status != DYAD_OK) {
    puts(dyad_last_error());
  } else {
    printf("%g %g %g %g %g %g\n", z[0], z[1], z[2], z[3], z[4], z[5]);
  }
}

int main(void) {
  const float x[] = {1, 2, 3, 4, 5, 6};
  const int32_t y[] = {-1, 0, 3};
  float z[6] = {0};
  int64_t matrix[DYAD_MAX_SHAPE_INFO_WORDS];
  int64_t row[DYAD_MAX_SHAPE_INFO_WORDS];
  dyad_make_shape_info(DYAD_TYPE_FLOAT32, 2, (int64_t[]){2, 3}, NULL, matrix);
  dyad_make_shape_info(DYAD_TYPE_INT32, 1, (int64_t[]){3}, NULL, row);

  int status = dyad_exec(DYAD_TRANSFORM, DYAD_OP_LDEXP, x, matrix, y, row, z, matrix, NULL, 0);
  show(status, z); /* prints: 0.5 2 24 2 5 48 */

  /* x * x + y. Values 0 and 1 are the inputs, and value 2 is the first step. */
  const dyad_input inputs[] = {{x, matrix}, {y, row}};
  const dyad_step steps[] = {{.op_num = DYAD_OP_MULTIPLY, .x = 0, .y = 0},
                             {.op_num = DYAD_OP_ADD, .x = 2, .y = 1}};
  status = dyad_exec_fused(inputs, 2, steps, 2, z, matrix);
  show(status, z); /* prints: 0 4 12 15 25 39 */

  /* Values 0 and 1 are x and y. Value 2 is x > y, value 3 is -x, and value 4 is x > y ? x : -x. */
  const int64_t* const layouts[] = {matrix, row};
  const dyad_formula_step formula[] = {
      {.op_num = DYAD_OP_GREATER_THAN, .operand = {0, 1}},
      {.op_num = DYAD_OP_NEGATIVE, .operand = {0}},
      {.op_num = DYAD_OP_WHERE, .operand = {2, 0, 3}},
  };
  const dyad_output outputs[] = {{4, matrix}, {3, matrix}};
  dyad_prepared* prepared = NULL;
  float negated[6] = {0};
  status = dyad_prepare(layouts, 2, formula, 3, outputs, 2, &prepared);
  if (status == DYAD_OK) status = dyad_run(prepared, (const void*[]){x, y, z, negated});
  dyad_release(prepared);
  show(status, z); /* prints: 1 2 -3 4 5 6 */

  const int64_t two[] = {1, 2, 1, DYAD_TYPE_FLOAT32, 1, 'c'};
  const int64_t four[] = {1, 4, 1, DYAD_TYPE_FLOAT32, 1, 'c'};
  const dyad_operands items[] = {{x, two, x, two, z, two}, {x, four, x + 2, four, z + 2, four}};
  status = dyad_exec_batch(DYAD_TRANSFORM, DYAD_OP_ADD, items, 2, NULL, 0);
  show(status, z); /* prints: 2 4 4 6 8 10 */

  status = dyad_reduce(DYAD_SUM, x, matrix, (int[]){1}, 1, 0, z, two);
  show(status, z); /* prints: 6 15 4 6 8 10 */
  return 0;
}
