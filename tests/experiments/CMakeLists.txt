add_executable(scenes scenes/main.c scenes/stage.c)
target_link_libraries(scenes PRIVATE work_vulkan)
gtally_embed_shaders(scenes scenes/scene.vert scenes/churn.frag scenes/gather.frag scenes/late.frag
  scenes/lifted.frag)

gtally_add_suite(experiments SOURCES changes.c answers.c LIBRARIES test_analysis gtally_experiment)
gtally_add_suite(experiment-verdicts SOURCES verdicts.c LIBRARIES test_simulated)
