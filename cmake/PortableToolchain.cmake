# Builds for any Linux with glibc 2.28 and the libstdc++ of GCC 8, such as RHEL 8, on x86_64 or aarch64.
# DYAD_ARCH chooses between them. tools/package/install_toolchain.sh must have installed its compiler.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES DYAD_ARCH)
if(NOT DYAD_ARCH)
  set(DYAD_ARCH ${CMAKE_HOST_SYSTEM_PROCESSOR})
endif()
if(NOT DYAD_ARCH STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${DYAD_ARCH})
endif()

cmake_path(SET toolchain NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/toolchains/${DYAD_ARCH})
set(triple ${DYAD_ARCH}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${toolchain}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${toolchain}/bin/${triple}-g++)
# tools/package/build.sh installs this release of CUDA, whatever the machine has.
cmake_path(REPLACE_FILENAME toolchain cuda/bin/nvcc OUTPUT_VARIABLE CMAKE_CUDA_COMPILER)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_FIND_ROOT_PATH ${toolchain}/${triple}/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# The command holds a copy of each C library that it uses. tools/package/install_sources.sh unpacks their sources.
cmake_path(REPLACE_FILENAME toolchain sources OUTPUT_VARIABLE DYAD_SOURCES)
set(DYAD_zlib_LIBRARY ${toolchain}-zlib/lib/libz.a)
set(DYAD_zlib_INCLUDE_DIR ${toolchain}-zlib/include)

# Dyad takes only headers from its other dependencies, so this machine's serve. They must not hide the old glibc's.
set(host_triple ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)
list(APPEND CMAKE_PREFIX_PATH /usr/lib/${host_triple}/cmake)
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include")
# These compilers see overflows in fmt 9 that are not there.
string(APPEND CMAKE_CXX_FLAGS_INIT " -Wno-array-bounds -Wno-stringop-overflow")
set(CMAKE_CUDA_FLAGS_INIT "-Xcompiler=-idirafter,/usr/include")

# The folder old-runtime has a libstdc++.so that links whatever GCC 8's lacks statically.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${toolchain}/old-runtime -pthread -Wl,--gc-sections,--strip-debug,-z,defs")
endforeach()
# A full path would put the old glibc on the run path.
set(CUDAToolkit_rt_LIBRARY rt CACHE STRING "The real-time library")
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Object code libraries")
