#include "vulkan/profiler_layer/objects/device.h"

void gtally_device_note_memory(gtally_measured_device *device)
{
    if (GTALLY_FIRST_TIME(device->noted_memory))
        gtally_process_note(device->process, GTALLY_NOTE_FAILURE,
                            "the layer ran out of memory, and some work was not measured; sample "
                            "by label or submit to need less");
}
