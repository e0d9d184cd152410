# What only the command needs. Configuring downloads none of it, since a parent project may want only the library.

add_library(dyad_cli11 INTERFACE)
if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2 CONFIG QUIET)
endif()
if(TARGET CLI11::CLI11)
  target_link_libraries(dyad_cli11 INTERFACE CLI11::CLI11)
else()
  message(STATUS "CLI11 is not installed, so building the command fetches it from github.com/CLIUtils/CLI11")
  include(ExternalProject)
  ExternalProject_Add(dyad_cli11_download
    GIT_REPOSITORY https://github.com/CLIUtils/CLI11.git GIT_TAG v2.4.2 GIT_SHALLOW ON
    SOURCE_DIR ${CMAKE_CURRENT_BINARY_DIR}/CLI11 EXCLUDE_FROM_ALL ON
    UPDATE_COMMAND "" CONFIGURE_COMMAND "" BUILD_COMMAND "" INSTALL_COMMAND "")
  add_dependencies(dyad_cli11 dyad_cli11_download)
  target_include_directories(dyad_cli11 SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/CLI11/include)
endif()

# The command loads libzip when it meets an archive, so the build needs only the header.
find_path(DYAD_LIBZIP_INCLUDE_DIR zipconf.h)
if(NOT DYAD_LIBZIP_INCLUDE_DIR)
  message(STATUS "libzip was not found, so the command is built without .npz")
endif()
