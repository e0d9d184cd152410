# Builds the extension module dyad._core. scikit-build-core runs this in one of two ways:
#   - as a part of the root's project, which compiles the engine too. `pip install .` does that.
#   - by itself, with the engine of the build folder that DYAD_BUILD names. tools/build_wheel.sh does that.
cmake_minimum_required(VERSION 3.25)
project(dyad_python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
# pip puts the packages of the build on the prefix path. The system's header may be older than DLPack 1.0.
find_path(dlpack_folder dlpack/dlpack.h PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES tvm_ffi/include
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)

if(PROJECT_IS_TOP_LEVEL)
  include(${DYAD_BUILD}/dyadEngine.cmake)
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# With a domain, the module shares no settings or types with others that use nanobind.
nanobind_add_module(dyad_python NB_DOMAIN dyad STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(dyad_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(dyad_python SYSTEM PRIVATE ${dlpack_folder})
target_compile_features(dyad_python PRIVATE cxx_std_20)
target_compile_definitions(dyad_python PRIVATE DYAD_VERSION="${SKBUILD_PROJECT_VERSION}")
# GCC 12 sees an overlap in std::string concatenation that is not there.
target_compile_options(dyad_python PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# A small call is mostly calls of Python's C interface.
target_compile_options(dyad_python PRIVATE -fno-plt)
target_link_libraries(dyad_python PRIVATE dyad_engine dyad_options)
# The module has an engine of its own, so its thread count reaches no other user of Dyad in the process.
target_link_options(dyad_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map)
# The interpreter supplies Python's symbols, even where a toolchain forbids undefined ones.
target_link_options(dyad_python PRIVATE LINKER:-z,undefs)
install(TARGETS dyad_python LIBRARY DESTINATION dyad COMPONENT python)
