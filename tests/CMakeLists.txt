# Adding a file adds a test: test_*.c is a cmocka program and test_*.sh a script that drives the
# command line. Every other C file here is support code that any test may use.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_library(BUDDY bdd REQUIRED)

file(GLOB_RECURSE SUPPORT_SOURCES CONFIGURE_DEPENDS *.c)
set(TEST_SOURCES ${SUPPORT_SOURCES})
list(FILTER TEST_SOURCES INCLUDE REGEX "/test_[^/]*$")
list(FILTER SUPPORT_SOURCES EXCLUDE REGEX "/test_[^/]*$")
file(GLOB_RECURSE TEST_SCRIPTS CONFIGURE_DEPENDS test_*.sh)

add_library(test_support STATIC ${SUPPORT_SOURCES})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_options(test_support PUBLIC -Wall -Wextra)
target_link_libraries(test_support PUBLIC troth_core PkgConfig::CMOCKA)

foreach(source IN LISTS TEST_SOURCES TEST_SCRIPTS)
  get_filename_component(name ${source} NAME_WE)
  if(source MATCHES "\\.c$")
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    if(source MATCHES "/tests/bdd/")
      target_link_libraries(${name} PRIVATE ${BUDDY})
    endif()
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND bash ${source})
  endif()
  # Tests run from the project's root. Status 77 means that optional material is absent.
  set_tests_properties(${name} PROPERTIES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    ENVIRONMENT TROTH=${PROJECT_BINARY_DIR}/troth
    SKIP_RETURN_CODE 77)
endforeach()
