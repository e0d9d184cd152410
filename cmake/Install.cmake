# The installed package: find_package(dyad) and dyad::dyad.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dyad)
set_target_properties(dyad PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS dyad EXPORT dyad_targets)
install(TARGETS dyad_cli)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT dyad_targets NAMESPACE dyad:: FILE dyadTargets.cmake DESTINATION ${package_dir})

write_basic_package_version_file(dyadConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/dyadConfig.cmake cmake/CudaStandard.cmake ${PROJECT_BINARY_DIR}/dyadConfigVersion.cmake
        DESTINATION ${package_dir})
