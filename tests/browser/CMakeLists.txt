add_test(NAME browser COMMAND ${test_launcher} ${CMAKE_CURRENT_SOURCE_DIR}/suite.sh chromium)
add_test(NAME browser-firefox COMMAND ${test_launcher} ${CMAKE_CURRENT_SOURCE_DIR}/suite.sh firefox)
set_tests_properties(browser browser-firefox PROPERTIES
  TIMEOUT 900 ENVIRONMENT GTALLY_BUILD_DIR=${PROJECT_BINARY_DIR})
