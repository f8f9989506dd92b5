add_executable(bufscope-worker worker/main.cpp)
target_link_libraries(bufscope-worker PRIVATE engine)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h commands/*)
add_executable(bufscope ${sources})
target_link_libraries(bufscope PRIVATE views resources)
target_precompile_headers(bufscope PRIVATE <QtCore> <future> <map> <variant>)
add_dependencies(bufscope bufscope-worker)
