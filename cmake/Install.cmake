# The installed package, which can be moved: dyad::dyad for CMake, a pkg-config file, and an archive of it all.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dyad)
install(TARGETS dyad EXPORT dyad_targets)
install(TARGETS dyad_cli OPTIONAL)
install(FILES CHANGELOG.md LICENSE NOTICE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT dyad_targets NAMESPACE dyad:: FILE dyadTargets.cmake DESTINATION ${package_dir})

write_basic_package_version_file(dyadConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/dyadConfig.cmake cmake/CudaStandard.cmake ${PROJECT_BINARY_DIR}/dyadConfigVersion.cmake
        DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE path_to_prefix)
configure_file(cmake/dyad.pc.in dyad.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dyad.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
