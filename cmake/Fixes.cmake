# The search for fixes, and their proof.

bufscope_library(fixes core/fixes execute)
target_precompile_headers(fixes REUSE_FROM graph)
