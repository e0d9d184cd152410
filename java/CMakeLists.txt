# Builds the JNI library, and has Maven build the jars. They go to the top of the build folder.

find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  # FindJNI may pick another JDK than javac's, and by default wants AWT, which a headless one lacks.
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(GET javac PARENT_PATH jdk)
  cmake_path(GET jdk PARENT_PATH jdk)
endif()
if(NOT Java_FOUND OR NOT EXISTS ${jdk}/include/linux/jni_md.h)
  message(STATUS "No JDK 11 or later for Linux was found, so dyad.jar is not built")
  return()
endif()

set(DYAD_JNI_DIR ${CMAKE_CURRENT_BINARY_DIR}/native CACHE PATH "Has a JNI library for each platform that the jar holds")
mark_as_advanced(DYAD_JNI_DIR)

file(GLOB native_sources CONFIGURE_DEPENDS core/src/main/cpp/*.cpp)
add_library(dyad_jni MODULE ${native_sources})
target_include_directories(dyad_jni SYSTEM PRIVATE ${jdk}/include ${jdk}/include/linux)
target_compile_definitions(dyad_jni PRIVATE DYAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(dyad_jni PRIVATE dyad_engine dyad_options fmt::fmt-header-only)
if(DYAD_TESTS)
  # No sanitized build has Java, so the library that is tested keeps its assertions. Packages have no tests.
  target_compile_options(dyad_jni PRIVATE -UNDEBUG)
endif()
# nodelete: the engine's worker threads outlive a class loader. now: a missing symbol fails the load, and not
# the JVM at some later call.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/core/src/main/cpp/exports.map)
target_link_options(dyad_jni PRIVATE LINKER:--version-script=${exports},-z,nodelete,-z,now
                    $<$<CONFIG:Release>:-s>)
set_target_properties(dyad_jni PROPERTIES
  LINK_DEPENDS ${exports}
  SKIP_BUILD_RPATH ON
  UNITY_BUILD ON
  LIBRARY_OUTPUT_DIRECTORY ${DYAD_JNI_DIR}/linux-${CMAKE_SYSTEM_PROCESSOR})

find_program(DYAD_MAVEN mvn)
if(NOT DYAD_MAVEN)
  message(STATUS "Maven was not found, so dyad.jar is not built")
  return()
endif()
set(maven_output ${CMAKE_CURRENT_BINARY_DIR}/maven)
set(maven ${CMAKE_COMMAND} -E env JAVA_HOME=${jdk} ${DYAD_MAVEN} --batch-mode --no-transfer-progress
    --file ${CMAKE_CURRENT_SOURCE_DIR}/pom.xml -Drevision=${PROJECT_VERSION} -Ddyad.output=${maven_output}
    -Ddyad.native=${DYAD_JNI_DIR} -Dmaven.compiler.failOnWarning=$<IF:$<BOOL:${DYAD_WERROR}>,true,false>)

add_custom_target(dyad_jars)

# Builds the module in a folder, with its sources, Javadoc and POM. Further arguments are what it also depends on.
function(dyad_add_jar target folder artifact)
  set(files ${artifact}.jar ${artifact}-sources.jar ${artifact}-javadoc.jar ${artifact}.pom)
  list(TRANSFORM files PREPEND ${maven_output}/${artifact}/ OUTPUT_VARIABLE made)
  list(TRANSFORM files PREPEND ${PROJECT_BINARY_DIR}/ OUTPUT_VARIABLE copies)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/main/*)
  add_custom_command(OUTPUT ${copies}
    COMMAND ${maven} --quiet --projects ${folder} --also-make -Dmaven.test.skip package
    COMMAND ${CMAKE_COMMAND} -E copy ${made} ${PROJECT_BINARY_DIR}
    DEPENDS pom.xml ${folder}/pom.xml ${sources} ${ARGN} COMMENT "Building ${artifact}.jar with Maven" VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${copies})
  add_dependencies(dyad_jars ${target})
  install(FILES ${copies} DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
endfunction()

file(GLOB other_platforms ${DYAD_JNI_DIR}/*/libdyad_jni.so)
dyad_add_jar(dyad_jar core dyad dyad_jni ${other_platforms})
set(jar ${PROJECT_BINARY_DIR}/dyad.jar)
dyad_add_jar(dyad_nd4j_jar nd4j dyad-nd4j ${jar})
add_dependencies(dyad_nd4j_jar dyad_jar)

set(DYAD_MAVEN_REPOSITORY ${PROJECT_BINARY_DIR}/maven CACHE PATH "Where the target dyad_maven_repository writes")
mark_as_advanced(DYAD_MAVEN_REPOSITORY)
add_custom_target(dyad_maven_repository
  COMMAND ${maven} --quiet -Dmaven.test.skip -Dmaven.install.skip
          -DaltDeploymentRepository=dyad::file://${DYAD_MAVEN_REPOSITORY} deploy
  VERBATIM)
add_dependencies(dyad_maven_repository dyad_jars)

set(benchmark ${CMAKE_CURRENT_SOURCE_DIR}/core/src/bench/java/Benchmark.java)
add_custom_target(dyad_java_bench COMMAND ${Java_JAVA_EXECUTABLE} -cp ${jar} ${benchmark} USES_TERMINAL)
add_dependencies(dyad_java_bench dyad_jar)

if(NOT DYAD_TESTS)
  return()
endif()

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/java/*.java)
foreach(source ${examples})
  cmake_path(GET source STEM example)
  add_test(NAME java_example_${example} COMMAND ${PROJECT_SOURCE_DIR}/tests/check_example.sh ${source}
           env -i ${Java_JAVA_EXECUTABLE} -Xcheck:jni -XX:TieredStopAtLevel=1 -cp ${jar} ${source})
  set_tests_properties(java_example_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME released_java COMMAND ${PROJECT_SOURCE_DIR}/tests/check_released.sh ${PROJECT_BINARY_DIR} java
         ${Java_JAVA_EXECUTABLE})
add_test(NAME java_lint COMMAND ${Java_JAVAC_EXECUTABLE} --release 11 -Xlint:all -Werror -cp ${jar} -d programs
         ${examples} ${benchmark} ${PROJECT_SOURCE_DIR}/tools/package/Digests.java)

set(verify ${maven} --projects core -Dmaven.javadoc.skip -Dmaven.source.skip)
add_test(NAME java COMMAND ${verify} -DexcludedGroups=gpu -DfailIfNoTests verify)
add_test(NAME java_gpu COMMAND ${verify} -Dgroups=gpu test)
# -Xcheck:jni only prints what it can survive, and Maven reports any print from native code as a corrupted channel.
set_tests_properties(java java_gpu PROPERTIES RESOURCE_LOCK maven
                     FAIL_REGULAR_EXPRESSION "WARNING in native|WARNING: JNI|Warning: Calling|Corrupted channel")
set_tests_properties(java_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "Tests run: 0,")

# The tests fetch ND4J's native code for this one platform. They leave core's own tests out.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME java_nd4j COMMAND ${maven} --projects nd4j --also-make -Dtest=dyad.nd4j.*Test
           -Dsurefire.failIfNoSpecifiedTests=false test)
  set_tests_properties(java_nd4j PROPERTIES RESOURCE_LOCK maven PASS_REGULAR_EXPRESSION "Tests run: [1-9].*BUILD SUCCESS")
endif()
