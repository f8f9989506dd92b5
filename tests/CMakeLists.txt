bufscope_library(test-support support views Qt6::Test)
target_compile_definitions(test-support PRIVATE BUFSCOPE_ROOT="${PROJECT_SOURCE_DIR}"
                           MLIR_OPT="${LLVM_TOOLS_BINARY_DIR}/mlir-opt")
target_precompile_headers(test-support PRIVATE <QtWidgets> <QtTest> <QtConcurrentRun> <future> <map>
                          <random> <set> <variant>)

function(bufscope_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES AUTOMOC ON)
  target_link_libraries(${name} PRIVATE test-support resources)
  target_precompile_headers(${name} REUSE_FROM test-header)
  add_dependencies(${name} bufscope)
endfunction()

# Executables are compiled with other flags than libraries, so they share a header of their own.
file(CONFIGURE OUTPUT nothing.cxx CONTENT "int main() { return 0; }\n")
add_executable(test-header ${CMAKE_CURRENT_BINARY_DIR}/nothing.cxx)
target_link_libraries(test-header PRIVATE test-support)
get_target_property(headers test-support PRECOMPILE_HEADERS)
target_precompile_headers(test-header PRIVATE ${headers})

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp bench/*.h)
bufscope_test_program(bufscope-bench ${benchmarks})
bufscope_test_program(bufscope-screenshots tools/Screenshots.cpp)
bufscope_test_program(bufscope-generate tools/Generate.cpp)

# Each *Test.cpp is a Qt Test program. Those in full/ are slow, and run only in the full preset.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *Test.cpp)
foreach(source ${tests})
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH folder)
  bufscope_test_program(${name} ${source})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${folder} SKIP_REGULAR_EXPRESSION "Totals: 0 passed, 0 failed"
    ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_DISABLE_STACK_DUMP=1;XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/config/${name}")
endforeach()

add_library(toy-plugin MODULE plugin/Plugin.cpp)
target_include_directories(toy-plugin SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(toy-plugin PRIVATE MLIR LLVM)
add_dependencies(PluginTest toy-plugin)

# The parsers are compiled once more, with sanitizers, and take the place of those in the libraries.
set(parsers engine/dumps/Indexer engine/dumps/OpLine engine/dumps/Scope engine/dumps/Sources
    engine/dumps/TextListing execute/Inputs execute/Npy runtime/Array runtime/Device runtime/Strided
    investigation/Investigation model/Pipeline)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cpp")
add_executable(Fuzz fuzz/Fuzz.cpp ${parsers})
set_target_properties(Fuzz PROPERTIES AUTOMOC ON)
target_link_libraries(Fuzz PRIVATE engine execute Qt6::Test)
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(Fuzz PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(Fuzz PRIVATE ${sanitizers})
add_test(NAME Fuzz COMMAND Fuzz)
# The leak checker needs ptrace, which containers often forbid.
set_tests_properties(Fuzz PROPERTIES ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;QTEST_DISABLE_STACK_DUMP=1")
