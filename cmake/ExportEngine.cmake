# Writes dyadEngine.cmake, with which python/CMakeLists.txt links this folder's engine instead of compiling another.
set(engine_libraries -pthread ${CMAKE_DL_LIBS} rt)
if(DYAD_HAS_CUDA)
  list(PREPEND engine_libraries $<TARGET_FILE:CUDA::cudart_static>)
endif()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/dyadEngine.cmake CONTENT "
add_library(dyad_engine STATIC IMPORTED)
set_target_properties(dyad_engine PROPERTIES
  IMPORTED_LOCATION [[$<TARGET_FILE:dyad_engine>]] INTERFACE_LINK_LIBRARIES [[${engine_libraries}]])
add_library(dyad_options INTERFACE)
target_include_directories(dyad_options INTERFACE [[${PROJECT_SOURCE_DIR}/include]])
target_compile_options(dyad_options INTERFACE ${dyad_warnings} $<$<BOOL:${DYAD_WERROR}>:-Werror>)
")
