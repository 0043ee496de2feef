add_executable(offers-work offers_work.c)
target_link_libraries(offers-work PRIVATE work_vulkan)
gtally_add_suite(layer-offers SOURCES offers.c)
