add_library(test_histories STATIC planted.c made_history.c)
target_link_libraries(test_histories PUBLIC gtally_trend test_made_run)

add_executable(made-history made_history_main.c)
target_link_libraries(made-history PRIVATE test_histories)

gtally_add_suite(trend SOURCES suite.c statistics.c histories.c inputs.c services.c LIBRARIES test_histories)
