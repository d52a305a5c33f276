cmake_minimum_required(VERSION 4.4)
project(troth VERSION 0.1.0 LANGUAGES C DESCRIPTION "Model checker for protocols between agents")

if(NOT (CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "troth needs GCC 16 or Clang 22, and ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Name another with CC.")
endif()

option(TROTH_TESTS "Build the tests" OFF)
option(TROTH_WERROR "Treat warnings in the source as errors" OFF)
set(TROTH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on in every build: a stop is better than a wrong "holds".
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE)

if(TROTH_SANITIZE)
  # One short test runs under ThreadSanitizer, so there it is compiling that takes the time.
  if(TROTH_SANITIZE STREQUAL thread)
    add_compile_options(-g1 -O0)
  else()
    add_compile_options(-g -O1)
  endif()
  add_compile_options(-fsanitize=${TROTH_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TROTH_SANITIZE})
endif()

set(TROTH_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wvla $<$<BOOL:${TROTH_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED gmp jansson>=2.11)
# libxml2 is loaded when a file needs it, so only its headers are used here.
pkg_check_modules(LIBXML REQUIRED libxml-2.0)

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER LIBRARY_SOURCES EXCLUDE REGEX "/src/cli/[^/]*$")

# The sources are compiled once, into this archive. Only tests see the symbols inside it.
add_library(troth_core STATIC ${LIBRARY_SOURCES})
target_include_directories(troth_core PUBLIC include PRIVATE src)
target_include_directories(troth_core SYSTEM PRIVATE ${LIBXML_INCLUDE_DIRS})
target_compile_definitions(troth_core PRIVATE TROTH_VERSION="${PROJECT_VERSION}")
target_compile_options(troth_core PRIVATE ${TROTH_WARNINGS})
set(TROTH_LINK_FLAGS ${DEPENDENCIES_LDFLAGS} -pthread -ldl -lm)
target_include_directories(troth_core SYSTEM PUBLIC ${DEPENDENCIES_INCLUDE_DIRS})
target_link_libraries(troth_core PUBLIC ${TROTH_LINK_FLAGS})

include(GNUInstallDirs)
include(cmake/libraries.cmake)

# The command line is a client of the installed interface. Static linking starts it sooner.
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(troth ${CLI_SOURCES})
target_compile_options(troth PRIVATE ${TROTH_WARNINGS})
target_link_libraries(troth PRIVATE troth_static)

include(cmake/install.cmake)

if(TROTH_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer tests/fuzz/targets.c)
  target_include_directories(fuzzer PRIVATE src tests)
  target_link_libraries(fuzzer PRIVATE troth_core -fsanitize=fuzzer)
endif()

if(TROTH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
