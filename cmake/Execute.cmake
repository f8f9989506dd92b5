# The targets that run a program: what the running process needs, its client, and the two programs.

bufscope_library(runtime core/runtime cereal::cereal Threads::Threads)
bufscope_library(execute core/execute runtime export)
target_precompile_headers(execute REUSE_FROM graph)

# Compiled code finds the runtime's hooks among the symbols that these programs export.
function(bufscope_host_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  target_link_libraries(${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,runtime> ${ARGN})
endfunction()

bufscope_host_program(bufscope-gpu-runner app/gpu-runner ${CMAKE_DL_LIBS})
bufscope_host_program(bufscope-executor app/executor engine MLIRExecutionEngineShared)
target_compile_definitions(bufscope-executor PRIVATE BUFSCOPE_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}"
                           BUFSCOPE_LLVM_LIBRARIES="${LLVM_LIBRARY_DIR}")
target_precompile_headers(bufscope-executor PRIVATE app/executor/Precompiled.h)
set_source_files_properties(app/executor/Native.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(execute bufscope-executor bufscope-gpu-runner)
