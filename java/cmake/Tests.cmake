# The examples and the JUnit tests, all run against dyad.jar itself.

foreach(example Quickstart Tour OnGpu)
  set(source ${examples}/${example}.java)
  add_test(NAME java_example_${example} COMMAND ${PROJECT_SOURCE_DIR}/tests/check_example.sh ${source}
           env -i ${Java_JAVA_EXECUTABLE} -Xcheck:jni -XX:TieredStopAtLevel=1 -cp ${jar} ${source})
  set_tests_properties(java_example_${example} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

find_jar(DYAD_JUNIT_JAR NAMES junit-platform-console-standalone)
if(NOT DYAD_JUNIT_JAR)
  message(STATUS "JUnit 5 was not found, so the Java tests are skipped; DYAD_JUNIT_JAR takes its standalone jar")
  add_test(NAME java COMMAND sh -c "exit 77")
  set_tests_properties(java PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS src/test/java/dyad/*.java)
# Debian's JUnit jars name optional jars that are not installed, which -Xlint:path would report.
list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Xlint:-path)
add_jar(dyad_java_tests SOURCES ${tests} INCLUDE_JARS dyad_classes ${DYAD_JUNIT_JAR})
get_target_property(tests_jar dyad_java_tests JAR_FILE)

set(junit ${Java_JAVA_EXECUTABLE} -Xcheck:jni -XX:TieredStopAtLevel=1 -cp ${jar}:${tests_jar}:${DYAD_JUNIT_JAR}
    org.junit.platform.console.ConsoleLauncher --disable-banner --disable-ansi-colors --fail-if-no-tests
    --include-engine junit-jupiter)
add_test(NAME java COMMAND ${junit} --scan-classpath ${tests_jar} --exclude-classname ".*GpuTest")
add_test(NAME java_gpu COMMAND ${junit} --select-class dyad.GpuTest)
# -Xcheck:jni only prints what it can survive.
set_tests_properties(java java_gpu PROPERTIES FAIL_REGULAR_EXPRESSION "WARNING in native|WARNING: JNI|Warning: Calling")
set_tests_properties(java_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "there is no GPU to test")
