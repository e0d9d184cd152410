# What only the command needs. Configuring downloads none of it, since a parent project may want only the library.
include(ExternalProject)

add_library(dyad_cli11 INTERFACE)
if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2 CONFIG QUIET)
endif()
if(TARGET CLI11::CLI11)
  target_link_libraries(dyad_cli11 INTERFACE CLI11::CLI11)
else()
  message(STATUS "CLI11 is not installed, so building the command fetches it from github.com/CLIUtils/CLI11")
  ExternalProject_Add(dyad_cli11_download
    GIT_REPOSITORY https://github.com/CLIUtils/CLI11.git GIT_TAG v2.4.2 GIT_SHALLOW ON
    SOURCE_DIR ${CMAKE_CURRENT_BINARY_DIR}/CLI11 EXCLUDE_FROM_ALL ON
    UPDATE_COMMAND "" CONFIGURE_COMMAND "" BUILD_COMMAND "" INSTALL_COMMAND "")
  add_dependencies(dyad_cli11 dyad_cli11_download)
  target_include_directories(dyad_cli11 SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/CLI11/include)
  set(command_downloads ON)
endif()

# Defines the target dyad_NAME for a C library, whose paths are in DYAD_NAME_LIBRARY and DYAD_NAME_INCLUDE_DIR.
# If DYAD_SOURCES has a folder NAME, those sources are compiled into the command. Otherwise the library comes from
# the system if it is there, or else from a pinned release.
macro(dyad_require_c_library name)
  cmake_parse_arguments(wanted "" "LIBRARY;HEADER;REPOSITORY;TAG" "OPTIONS;DEPENDS" ${ARGN})
  unset(origin)
  if(DYAD_SOURCES AND EXISTS ${DYAD_SOURCES}/${name})
    set(origin URL ${DYAD_SOURCES}/${name})
  else()
    find_library(DYAD_${name}_LIBRARY ${wanted_LIBRARY})
    find_path(DYAD_${name}_INCLUDE_DIR ${wanted_HEADER})
    if(NOT DYAD_${name}_LIBRARY OR NOT DYAD_${name}_INCLUDE_DIR)
      message(STATUS "${name} is not installed, so building the command fetches it from github.com/${wanted_REPOSITORY}")
      set(origin GIT_REPOSITORY https://github.com/${wanted_REPOSITORY}.git GIT_TAG ${wanted_TAG} GIT_SHALLOW ON)
      set(command_downloads ON)
    endif()
  endif()
  add_library(dyad_${name} INTERFACE)
  if(origin)
    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set(DYAD_${name}_LIBRARY ${prefix}/lib/lib${wanted_LIBRARY}.a)
    set(DYAD_${name}_INCLUDE_DIR ${prefix}/include)
    ExternalProject_Add(dyad_${name}_build ${origin} PREFIX ${prefix} EXCLUDE_FROM_ALL ON UPDATE_COMMAND ""
      DEPENDS ${wanted_DEPENDS} BUILD_BYPRODUCTS ${DYAD_${name}_LIBRARY}
      CMAKE_ARGS -Wno-dev --no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE} -DDYAD_ARCH=${DYAD_ARCH}
                 -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR:PATH=lib -DCMAKE_BUILD_TYPE=Release
                 -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF ${wanted_OPTIONS})
    add_dependencies(dyad_${name} dyad_${name}_build)
    target_link_libraries(dyad_${name} INTERFACE ${DYAD_${name}_LIBRARY} ${wanted_DEPENDS})
  else()
    target_link_libraries(dyad_${name} INTERFACE ${DYAD_${name}_LIBRARY})
  endif()
  target_include_directories(dyad_${name} SYSTEM INTERFACE ${DYAD_${name}_INCLUDE_DIR})
endmacro()

dyad_require_c_library(utf8proc LIBRARY utf8proc HEADER utf8proc.h REPOSITORY JuliaStrings/utf8proc TAG v2.10.0)
dyad_require_c_library(zlib LIBRARY z HEADER zlib.h REPOSITORY madler/zlib TAG v1.3.1)

# NumPy neither encrypts an archive nor compresses it with anything but zlib.
set(libzip_options ENABLE_COMMONCRYPTO ENABLE_GNUTLS ENABLE_MBEDTLS ENABLE_OPENSSL ENABLE_BZIP2 ENABLE_LZMA ENABLE_ZSTD
                   BUILD_TOOLS BUILD_REGRESS BUILD_OSSFUZZ BUILD_EXAMPLES BUILD_DOC)
list(TRANSFORM libzip_options REPLACE "(.+)" "-D\\1=OFF")
dyad_require_c_library(libzip LIBRARY zip HEADER zip.h REPOSITORY nih-at/libzip TAG v1.11.3 DEPENDS dyad_zlib
  OPTIONS ${libzip_options} -DZLIB_LIBRARY=${DYAD_zlib_LIBRARY} -DZLIB_INCLUDE_DIR=${DYAD_zlib_INCLUDE_DIR})
