include(Dependencies.cmake)

add_executable(dyad_cli byte_source.cpp extras.cpp formula_text.cpp hints.cpp input_file.cpp main.cpp names.cpp
               number.cpp operand.cpp output.cpp progress.cpp run.cpp signals.cpp text.cpp)
target_link_libraries(dyad_cli PRIVATE dyad dyad_options fmt::fmt-header-only dyad_cli11)
# GCC 12 sees an overlap in std::string concatenation that is not there.
target_compile_options(dyad_cli PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(DYAD_LIBZIP_INCLUDE_DIR)
  target_sources(dyad_cli PRIVATE npz.cpp)
  target_include_directories(dyad_cli SYSTEM PRIVATE ${DYAD_LIBZIP_INCLUDE_DIR})
  target_link_libraries(dyad_cli PRIVATE ${CMAKE_DL_LIBS})
else()
  target_sources(dyad_cli PRIVATE npz_absent.cpp)
endif()
set_target_properties(dyad_cli PROPERTIES UNITY_BUILD ON)
set_target_properties(dyad_cli PROPERTIES
  OUTPUT_NAME dyad
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
# A parent project that wants only the library then downloads nothing for the command.
if(TARGET dyad_cli11_download AND NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(dyad_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
