/* Every trait, from the one next to lavapipe upwards. Included wherever SIM_TRAIT is defined. */

/* The driver's own parts, in driver/. */
SIM_TRAIT(adapters)
SIM_TRAIT(queues)
SIM_TRAIT(recording)
SIM_TRAIT(commands)
SIM_TRAIT(memory)
SIM_TRAIT(queries)

SIM_TRAIT(identity)
SIM_TRAIT(families)
SIM_TRAIT(clock)
SIM_TRAIT(shader_costs)
SIM_TRAIT(prompt_timestamps)
SIM_TRAIT(split_views)
SIM_TRAIT(performance_query)
SIM_TRAIT(amd_cores)
SIM_TRAIT(amd_active_cores)
SIM_TRAIT(amd_gpa)
SIM_TRAIT(radv_capture)
SIM_TRAIT(newer_commands)
SIM_TRAIT(device_loss)
SIM_TRAIT(command_log)
