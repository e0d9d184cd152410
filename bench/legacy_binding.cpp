// Lets race_everyday.py call executeCudaShaped, which is C++, with shape infos on the device.
#include <dyad/dyad.h>
#include <loops/entry.h>
#include <loops/plan/shape_info.h>

#include <cstdio>

// All three operands have the dyad_type `type`. It returns a dyad_status.
extern "C" DYAD_API int execute_cuda_shaped(int op_num, int type, const dyad_operands* operands,
                                            void* stream) try {
  using namespace dyad::detail;
  Request request = request_of(*operands);
  for (dyad::DType& stated : request.stated) stated = dtype_from_bits(type);
  exec_on_gpu({Table::Pairwise, dyad::Family::Transform, op_num}, request, static_cast<cudaStream_t>(stream),
              nullptr);
  return DYAD_OK;
} catch (const dyad::Error& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return error.status();
}
