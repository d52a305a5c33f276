# libtroth as other programs get it: shared and static, each with no symbol but troth_*.

# Hidden visibility alone does not keep an archive's symbols from clashing with a program's own. So
# the archive is linked into one object, in which they can be made local.
set(SEALED_OBJECT ${PROJECT_BINARY_DIR}/libtroth.o)
add_custom_command(OUTPUT ${SEALED_OBJECT}
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${SEALED_OBJECT}
          --whole-archive $<TARGET_FILE:troth_core>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${SEALED_OBJECT}
  DEPENDS troth_core
  VERBATIM)
# Without a target of its own, a parallel Make would run that command once for each library.
add_custom_target(troth_sealed DEPENDS ${SEALED_OBJECT})

add_library(troth_shared SHARED ${SEALED_OBJECT})
add_library(troth_static STATIC ${SEALED_OBJECT})
foreach(library troth_shared troth_static)
  add_dependencies(${library} troth_sealed)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME troth LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${TROTH_LINK_FLAGS})
endforeach()

# Before 1.0, each minor version may change the interface.
set_target_properties(troth_shared PROPERTIES EXPORT_NAME troth VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(troth_static PROPERTIES EXPORT_NAME static)
