include(Dependencies.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dyad_cli ${sources})
target_link_libraries(dyad_cli PRIVATE dyad dyad_options fmt::fmt-header-only dyad_cli11 dyad_libzip dyad_utf8proc)
# GCC 12 sees an overlap in std::string concatenation that is not there.
target_compile_options(dyad_cli PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
set_target_properties(dyad_cli PROPERTIES
  UNITY_BUILD ON
  OUTPUT_NAME dyad
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
# A parent project that wants only the library then downloads nothing for the command.
if(command_downloads AND NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(dyad_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
