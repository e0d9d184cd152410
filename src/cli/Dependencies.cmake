# Defines dyad_cli11 and dyad_minizip, which only the command needs. Each comes from the system if it is there.
# Otherwise a pinned release is downloaded when the command is built, and not when the project is configured.
include(ExternalProject)

# Adds the target dyad_${name}_download, and sets ${name}_sources to the folder that it fills.
macro(dyad_download_later name repository tag)
  message(STATUS "${name} is not installed, so building the command fetches github.com/${repository}")
  set(command_needs_a_download ON)
  set(${name}_sources ${CMAKE_CURRENT_BINARY_DIR}/${name})
  ExternalProject_Add(dyad_${name}_download
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
    SOURCE_DIR ${${name}_sources} EXCLUDE_FROM_ALL ON
    UPDATE_COMMAND "" CONFIGURE_COMMAND "" BUILD_COMMAND "" INSTALL_COMMAND "")
endmacro()

add_library(dyad_cli11 INTERFACE)
if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2 CONFIG QUIET)
endif()
if(TARGET CLI11::CLI11)
  target_link_libraries(dyad_cli11 INTERFACE CLI11::CLI11)
else()
  dyad_download_later(CLI11 CLIUtils/CLI11 v2.4.2)
  add_dependencies(dyad_cli11 dyad_CLI11_download)
  target_include_directories(dyad_cli11 SYSTEM INTERFACE ${CLI11_sources}/include)
endif()

# The static library comes first, so that the command in Dyad's archive runs where minizip is not installed.
find_library(DYAD_MINIZIP_LIBRARY NAMES libminizip.a minizip)
find_path(DYAD_MINIZIP_INCLUDE_DIR minizip/unzip.h)
find_package(ZLIB QUIET)
if(DYAD_MINIZIP_LIBRARY AND DYAD_MINIZIP_INCLUDE_DIR AND ZLIB_FOUND)
  add_library(dyad_minizip INTERFACE)
  target_include_directories(dyad_minizip SYSTEM INTERFACE ${DYAD_MINIZIP_INCLUDE_DIR})
  target_link_libraries(dyad_minizip INTERFACE ${DYAD_MINIZIP_LIBRARY} ZLIB::ZLIB)
else()
  # minizip is part of zlib's sources, but not of its build. Each file is compiled through one that includes
  # it, since CMake wants sources that already exist.
  dyad_download_later(minizip madler/zlib v1.3.1)
  enable_language(C)
  add_library(dyad_minizip STATIC EXCLUDE_FROM_ALL)
  add_dependencies(dyad_minizip dyad_minizip_download)
  target_include_directories(dyad_minizip SYSTEM PUBLIC ${minizip_sources} ${minizip_sources}/contrib)
  foreach(file adler32 crc32 inffast inflate inftrees zutil minizip/ioapi minizip/unzip)
    file(CONFIGURE OUTPUT includers/${file}.c CONTENT "#include <${file}.c>\n")
    target_sources(dyad_minizip PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/includers/${file}.c)
  endforeach()
endif()
