add_test(NAME browser COMMAND ${test_launcher} ${CMAKE_CURRENT_SOURCE_DIR}/suite.sh)
set_tests_properties(browser PROPERTIES TIMEOUT 900 ENVIRONMENT GTALLY_BUILD_DIR=${PROJECT_BINARY_DIR})
