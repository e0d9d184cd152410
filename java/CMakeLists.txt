# Builds dyad.jar, with its sources, Javadoc and POM, at the top of the build folder.

find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  # FindJNI may pick another JDK than javac's, and by default wants AWT, which a headless one lacks.
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(SET jdk NORMALIZE ${javac}/../..)
endif()
if(NOT Java_FOUND OR NOT EXISTS ${jdk}/include/linux/jni_md.h)
  message(STATUS "No JDK 11 or later for Linux was found, so dyad.jar is not built")
  return()
endif()
include(UseJava)

file(GLOB native_sources CONFIGURE_DEPENDS src/main/cpp/*.cpp)
add_library(dyad_jni MODULE ${native_sources})
target_include_directories(dyad_jni SYSTEM PRIVATE ${jdk}/include ${jdk}/include/linux)
target_compile_definitions(dyad_jni PRIVATE DYAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(dyad_jni PRIVATE dyad_engine dyad_options fmt::fmt-header-only)
# nodelete: the engine's worker threads outlive a class loader. now: a missing symbol fails the load, and not
# the JVM at some later call.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/src/main/cpp/exports.map)
target_link_options(dyad_jni PRIVATE LINKER:--version-script=${exports},-z,nodelete,-z,now
                    $<$<CONFIG:Release>:-s>)
set_target_properties(dyad_jni PROPERTIES LINK_DEPENDS ${exports} UNITY_BUILD ON)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(templates ${CMAKE_CURRENT_SOURCE_DIR}/src/main/templates)
configure_file(${templates}/Release.java.in ${generated}/dyad/Release.java @ONLY)
configure_file(${templates}/MANIFEST.MF.in MANIFEST.MF @ONLY)
configure_file(${templates}/pom.xml.in pom.xml @ONLY)
configure_file(${templates}/pom.xml.in ${PROJECT_BINARY_DIR}/dyad.pom @ONLY)
file(GLOB sources CONFIGURE_DEPENDS src/main/java/dyad/*.java)
list(APPEND sources ${generated}/dyad/Release.java)

# These tools run for seconds, which is too short for the optimising compiler to pay.
set(quick_jvm -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
set(CMAKE_JAVA_COMPILE_FLAGS --release 11 -encoding UTF-8 -Xlint:all ${quick_jvm})
if(DYAD_WERROR)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
add_jar(dyad_classes SOURCES ${sources}
  RESOURCES NAMESPACE META-INF ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE
            NAMESPACE META-INF/maven/dyad/dyad ${CMAKE_CURRENT_BINARY_DIR}/pom.xml
  MANIFEST ${CMAKE_CURRENT_BINARY_DIR}/MANIFEST.MF)

# The native code goes in afterwards, so that a change to the engine compiles no Java.
get_target_property(classes_jar dyad_classes JAR_FILE)
set(jar ${PROJECT_BINARY_DIR}/dyad.jar)
set(native native/dyad/linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:dyad_jni> ${native}/libdyad_jni.so
  COMMAND ${CMAKE_COMMAND} -E copy ${classes_jar} partial.jar
  COMMAND ${Java_JAR_EXECUTABLE} -uf partial.jar -C native dyad
  COMMAND ${CMAKE_COMMAND} -E rename partial.jar ${jar}
  DEPENDS dyad_jni dyad_classes ${classes_jar} COMMENT "Creating dyad.jar" VERBATIM)
add_custom_target(dyad_jar ALL DEPENDS ${jar})

set(sources_jar ${PROJECT_BINARY_DIR}/dyad-sources.jar)
set(javadoc_jar ${PROJECT_BINARY_DIR}/dyad-javadoc.jar)
add_custom_command(OUTPUT ${sources_jar} ${javadoc_jar}
  COMMAND ${Java_JAR_EXECUTABLE} -cf ${sources_jar} -C ${CMAKE_CURRENT_SOURCE_DIR}/src/main/java dyad
  COMMAND ${Java_JAR_EXECUTABLE} -uf ${sources_jar} -C ${generated} dyad/Release.java
  COMMAND ${Java_JAVADOC_EXECUTABLE} ${quick_jvm} -quiet -notimestamp -Xdoclint:all,-missing -d javadoc ${sources}
  COMMAND ${Java_JAR_EXECUTABLE} -cf ${javadoc_jar} -C javadoc .
  DEPENDS ${sources} COMMENT "Creating dyad-sources.jar and dyad-javadoc.jar" VERBATIM)
add_custom_target(dyad_java_docs ALL DEPENDS ${sources_jar} ${javadoc_jar})

install(FILES ${jar} ${sources_jar} ${javadoc_jar} ${PROJECT_BINARY_DIR}/dyad.pom
        DESTINATION ${CMAKE_INSTALL_DATADIR}/java)

if(DYAD_TESTS OR DYAD_BENCHMARKS)
  set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../examples/java)
  add_jar(dyad_java_programs INCLUDE_JARS dyad_classes
          SOURCES src/bench/java/Benchmark.java ${examples}/Quickstart.java ${examples}/Tour.java ${examples}/OnGpu.java)
  get_target_property(programs_jar dyad_java_programs JAR_FILE)
  add_custom_target(dyad_java_bench COMMAND ${Java_JAVA_EXECUTABLE} -cp ${jar}:${programs_jar} Benchmark USES_TERMINAL)
  add_dependencies(dyad_java_bench dyad_jar dyad_java_programs)
endif()
if(DYAD_TESTS)
  include(cmake/Tests.cmake)
endif()
