# What all of bufscope's targets have in common.

# Designated initialisers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-designated-field-initializers
                    -Wno-missing-field-initializers
                    --warning-suppression-mappings=${CMAKE_CURRENT_LIST_DIR}/warning-suppressions.txt)
# Lets ccache reuse a precompiled header.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
add_compile_definitions(QT_NO_KEYWORDS BUFSCOPE_VERSION="${PROJECT_VERSION}")
# What a later Qt deprecates must not fail the build, while 6.4 has nothing in its place.
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.5)
  add_compile_definitions(QT_WARN_DEPRECATED_UP_TO=0x060400)
endif()
# With Clang's predefined macros, the moc of Qt 6.4 cannot parse <concepts>.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
include_directories(${PROJECT_SOURCE_DIR})

# A static library of all sources in and below `folder`.
function(bufscope_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
