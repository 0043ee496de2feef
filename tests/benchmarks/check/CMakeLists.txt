add_executable(bench-error-rates error_rates.c)
target_link_libraries(bench-error-rates PRIVATE gtally_sequential)
