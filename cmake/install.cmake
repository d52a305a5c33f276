# What `cmake --install` and CPack deliver. Nothing installed names the prefix, so it can be moved.

# The man page and the completion are templates, filled in from the table of options.
add_executable(describe_options packaging/describe_options.c src/cli/options.c)
target_include_directories(describe_options PRIVATE src)
target_compile_definitions(describe_options PRIVATE TROTH_VERSION="${PROJECT_VERSION}")
target_compile_options(describe_options PRIVATE ${TROTH_WARNINGS})
foreach(page troth.1 troth.bash)
  set(template ${PROJECT_SOURCE_DIR}/packaging/${page}.in)
  add_custom_command(OUTPUT ${page} COMMAND describe_options < ${template} > ${page}
                     DEPENDS describe_options ${template} VERBATIM)
endforeach()
add_custom_target(product ALL DEPENDS troth.1 troth.bash)
add_dependencies(product troth troth_shared troth_static)

file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" PREFIX_FROM_PKGCONFIG ${PREFIX_FROM_PKGCONFIG})
list(JOIN TROTH_LINK_FLAGS " " PRIVATE_LINK_FLAGS)
configure_file(packaging/troth.pc.in troth.pc @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(troth-config-version.cmake COMPATIBILITY SameMinorVersion)

set(built ${PROJECT_BINARY_DIR})
set(cmake_package ${CMAKE_INSTALL_LIBDIR}/cmake/troth)
install(TARGETS troth)
install(PROGRAMS packaging/troth-check-git TYPE BIN)
install(TARGETS troth_shared troth_static EXPORT troth-config)
install(EXPORT troth-config NAMESPACE troth:: DESTINATION ${cmake_package})
install(FILES ${built}/troth-config-version.cmake DESTINATION ${cmake_package})
install(FILES ${built}/troth.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/troth TYPE INCLUDE)
install(FILES ${built}/troth.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/troth.bash RENAME troth
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The troth authors")
set(CPACK_PACKAGE_DESCRIPTION "Checks UML activity diagrams, BPMN processes and ISPL models against
temporal and epistemic properties. Holds the command and the C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No tool can find these: libxml2 is loaded at run time, and Graphviz's dot is run as a program.
if(LIBXML_VERSION VERSION_LESS 2.14)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libxml2, graphviz")
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libxml2-16, graphviz")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, libgmp-dev, libjansson-dev")
include(CPack)
