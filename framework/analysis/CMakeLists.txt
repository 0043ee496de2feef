find_library(CSV_LIBRARY csv REQUIRED)

# What a host program links: it starts an agent, and reads its answers.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.c remote/*.c capture/capture_file.c scratch.c shell_words.c)
add_library(gtally_analysis_api STATIC ${api_sources})
target_link_libraries(gtally_analysis_api PUBLIC gtally_core gtally_run)
gtally_publish(gtally_analysis_api)

file(GLOB sources CONFIGURE_DEPENDS *.c agent/*.c capture/*.c streams/*.c)
list(REMOVE_ITEM sources ${api_sources})
add_library(gtally_analysis STATIC ${sources})
target_link_libraries(gtally_analysis PUBLIC gtally_analysis_api PRIVATE ${CSV_LIBRARY})
