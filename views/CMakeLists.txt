bufscope_library(views . execute reduce fixes investigation Qt6::Widgets)
set_target_properties(views PROPERTIES AUTOMOC ON)
target_precompile_headers(views PRIVATE <QtWidgets> <QtConcurrentRun> <future> <map> <set> <variant>)
