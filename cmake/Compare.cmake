# The targets that work on more than one run: comparing, budgets and reducing.

bufscope_library(compare core/compare export)
bufscope_library(reduce core/reduce compare)
target_precompile_headers(compare REUSE_FROM graph)
target_precompile_headers(reduce REUSE_FROM graph)
