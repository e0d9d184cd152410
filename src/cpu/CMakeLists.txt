# The pool knows nothing of the engine, so tests and benchmarks can link it alone.
add_library(dyad_pool OBJECT pool/cores.cpp pool/pool.cpp)
target_link_libraries(dyad_pool PUBLIC dyad_internal_options Threads::Threads)
target_link_libraries(dyad_engine PRIVATE dyad_pool)
if(DYAD_SANITIZE STREQUAL thread AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC warns that the sanitizer ignores fences. The pool's one fence orders only atomics.
  target_compile_options(dyad_pool PRIVATE -Wno-tsan)
endif()

# Compiles kernels/ for one instruction set, into the namespace of that name.
function(dyad_add_cpu_target name has_vectors)
  add_library(dyad_${name} OBJECT kernels/op_kernels.cpp kernels/converters.cpp kernels/block_copy.cpp
              kernels/fused_kernels.cpp kernels/reducers.cpp)
  target_link_libraries(dyad_${name} PRIVATE dyad_engine_options dyad_highway)
  target_compile_definitions(dyad_${name} PRIVATE DYAD_TARGET=${name} DYAD_HAS_VECTORS=${has_vectors}
                             HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  # Vector kernels gain nothing from -O3 but size. The baseline needs it to be auto-vectorised.
  target_compile_options(dyad_${name} PRIVATE ${ARGN} $<$<CONFIG:Release>:$<IF:${has_vectors},-O2,-O3>>)
  if(has_vectors AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND DYAD_SANITIZE)
    # With these, op_kernels.cpp compiles in four minutes. Without, it takes more than sixteen.
    target_compile_options(dyad_${name} PRIVATE -O2 -fno-sanitize-address-use-after-scope)
  endif()
  if(name MATCHES avx)
    # Otherwise GCC 12 rebuilds integer constants inside loops, on the port that shuffles need.
    target_compile_options(dyad_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
    # Skylake decodes a loop anew each time round if one of its jumps touches such a boundary.
    target_compile_options(dyad_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wa$<COMMA>>-mbranches-within-32B-boundaries)
  endif()
  target_sources(dyad_engine PRIVATE $<TARGET_OBJECTS:dyad_${name}>)
endfunction()
set_source_files_properties(kernels/block_copy.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

dyad_add_cpu_target(baseline 0)
if(DYAD_VECTORS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(dyad_engine PRIVATE DYAD_HAS_X86_KERNELS)
  dyad_require(xbyak "" herumi/xbyak v7.07)
  target_link_libraries(dyad_engine PRIVATE xbyak::xbyak)
  # target.cpp checks for the extensions of these two levels.
  dyad_add_cpu_target(avx2 1 -march=x86-64-v3 -mtune=haswell)
  dyad_add_cpu_target(avx512 1 -march=x86-64-v4 -mtune=skylake-avx512 -mprefer-vector-width=512)
elseif(DYAD_VECTORS AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_definitions(dyad_engine PRIVATE DYAD_HAS_NEON_KERNELS)
  # The kernels need registers of a known size, so a parent project's flags must not let Highway choose SVE.
  # Highway's functions inline only with +crypto, though those that Dyad uses need none of it.
  dyad_add_cpu_target(neon 1 -march=armv8-a+crypto)
endif()
