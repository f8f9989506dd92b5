bufscope_library(model model cereal::cereal)

bufscope_library(engine engine model MLIR LLVM Threads::Threads)
target_include_directories(engine SYSTEM PUBLIC ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_precompile_headers(engine PRIVATE engine/Precompiled.h)

bufscope_library(session session model Qt6::Core Qt6::Concurrent)
set_target_properties(session PROPERTIES AUTOMOC ON)
bufscope_library(memory memory model Qt6::Core)
bufscope_library(explain explain session memory)
target_precompile_headers(session PRIVATE <QtCore> <future> <map> <variant>)
target_precompile_headers(explain REUSE_FROM session)
# Only dtl's own folder is let in, since a conda compiler must not see the system's other headers.
find_path(DTL_HEADERS dtl.hpp PATHS /usr/include/dtl REQUIRED)
file(CREATE_LINK ${DTL_HEADERS} ${CMAKE_CURRENT_BINARY_DIR}/dtl SYMBOLIC)
# dtl 1.20 has an ill-formed member that nothing calls.
set_source_files_properties(explain/Diff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-isystem${CMAKE_CURRENT_BINARY_DIR};-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")

bufscope_library(graph graph explain Qt6::Gui)
bufscope_library(export export graph Qt6::Svg)
set_property(SOURCE graph/Layout.cpp PROPERTY COMPILE_DEFINITIONS BUFSCOPE_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_precompile_headers(graph PRIVATE <QtCore> <QPainter> <future> <map> <variant>)
target_precompile_headers(export REUSE_FROM graph)
