# The install rules, and the .deb and the tarball that CPack makes from them.

include(GNUInstallDirs)

# The one list of programs: every executable that is defined by now, which is before the tests.
function(bufscope_collect_programs folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      list(APPEND programs ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner ${folders})
    bufscope_collect_programs(${inner})
  endforeach()
  set(programs ${programs} PARENT_SCOPE)
endfunction()
set(programs "")
bufscope_collect_programs(${PROJECT_SOURCE_DIR})

# bufscope looks for its helpers beside its own file, so only a link to it goes on PATH.
set(private_bin lib/bufscope/bin)
set(staged ${PROJECT_BINARY_DIR}/staged)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION ${private_bin})
file(MAKE_DIRECTORY ${staged}/bin)
file(CREATE_LINK ../${private_bin}/bufscope ${staged}/bin/bufscope SYMBOLIC)
install(DIRECTORY ${staged}/bin/ DESTINATION bin)

set(generated bufscope.1.gz bufscope _bufscope bufscope.fish)
list(TRANSFORM generated PREPEND ${staged}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND $<TARGET_FILE:bufscope> --generate man > bufscope.1
  COMMAND gzip -9nf bufscope.1
  COMMAND $<TARGET_FILE:bufscope> --generate bash > bufscope
  COMMAND $<TARGET_FILE:bufscope> --generate zsh > _bufscope
  COMMAND $<TARGET_FILE:bufscope> --generate fish > bufscope.fish
  WORKING_DIRECTORY ${staged}
  DEPENDS bufscope
  COMMENT "Generating the man page and the shell completions")
add_custom_target(installable ALL DEPENDS ${generated})
add_dependencies(installable ${programs})

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${staged}/bufscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${staged}/bufscope DESTINATION ${share}/bash-completion/completions)
install(FILES ${staged}/_bufscope DESTINATION ${share}/zsh/vendor-completions)
install(FILES ${staged}/bufscope.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES packaging/bufscope.desktop DESTINATION ${share}/applications)
install(FILES packaging/bufscope.xml DESTINATION ${share}/mime/packages)
install(FILES resources/icons/bufscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
string(TIMESTAMP build_date "%Y-%m-%d" UTC)
configure_file(packaging/bufscope.metainfo.xml.in ${staged}/org.bufscope.bufscope.metainfo.xml @ONLY)
install(FILES ${staged}/org.bufscope.bufscope.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
# These are compiled into the programs, and their licences ask that their notices go along.
foreach(package bootstrap-icons libcereal-dev libdtl-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
          RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY resources/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME bufscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The bufscope project")
set(CPACK_PACKAGE_VENDOR "The bufscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "debugger for MLIR and IREE bufferization")
set(CPACK_PACKAGE_DESCRIPTION
    "bufscope runs the real passes one step at a time, and tells why each copy is
there, what it costs and which pass is to blame. It has a window and a
command line.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is started or loaded at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mlir-22-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lld-22, mesa-vulkan-drivers")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
