# Saved investigations: their format, and how they are opened and made.

bufscope_library(investigation core/investigation explain)
target_precompile_headers(investigation REUSE_FROM session)
