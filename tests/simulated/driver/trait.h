/* A trait is one thing that the simulated driver does and lavapipe does not. Each is a file that
 * defines a sim_trait, and a line in traits/list.h.
 *
 * Traits are stacked like layers: a hook gets a call from the trait above and may pass it to the
 * one beneath through its file's `next`:
 *
 *     static struct { SIM_NEXT(CmdDraw); } next;
 *     static const sim_hook hooks[] = {SIM_HOOK(CmdDraw, draw), {0}};
 *
 * Every adapter is lavapipe, so one `next` serves all instances and devices. */
#ifndef TESTS_SIMULATED_DRIVER_TRAIT_H
#define TESTS_SIMULATED_DRIVER_TRAIT_H

#include "simulated/driver/objects.h"
#include "simulated/driver/support.h"

typedef struct sim_hook {
    const char *name; /* it also stands for the same name with KHR or EXT after it */
    PFN_vkVoidFunction function;
    PFN_vkVoidFunction *next; /* NULL for a function that lavapipe lacks */
} sim_hook;

#define SIM_NEXT(name) PFN_vk##name name

/* Stands in front of one of lavapipe's functions, whose type it must have. */
/* clang-format off */
#define SIM_HOOK(name, function) \
    {"vk" #name, (PFN_vkVoidFunction)_Generic(&(function), PFN_vk##name: (function)), \
     (PFN_vkVoidFunction *)&next.name}
/* clang-format on */

/* Adds a function of the trait's extension. A device has it only with that extension enabled. */
#define SIM_ADD(name, function) \
    { \
        "vk" #name, (PFN_vkVoidFunction)(function), NULL \
    }

/* All members are optional. */
typedef struct sim_trait {
    const char *variable;     /* the trait is off unless this environment variable is set */
    const char *extension;    /* a device extension that it adds */
    VkStructureType features; /* that extension's struct, which lavapipe must not be asked for */
    const sim_hook *hooks;    /* ends with {0} */
    /* Fills in or changes one struct, of any type, in the chain of a VkPhysicalDeviceProperties2,
     * VkPhysicalDeviceFeatures2 or VkQueueFamilyProperties2, the head included. Vulkan 1.0's calls
     * come here too. Adapters count from 0. */
    void (*describe)(uint32_t adapter, VkBaseOutStructure *item);
    /* `info` is as the program gave it, with the features that it enabled. */
    void (*device_created)(sim_device *device, const VkDeviceCreateInfo *info);
    void (*device_destroyed)(sim_device *device);
    /* One of the commands in driver/commands.c is being recorded. */
    void (*command_recorded)(sim_commands *commands, const sim_command *command);
    /* May change results on their way to the host or into a buffer. */
    void (*results_written)(const sim_results *results);
} sim_trait;

#define SIM_TRAIT(name) extern const sim_trait sim_##name##_trait;
#include "simulated/traits/list.h"
#undef SIM_TRAIT

/* The traits that are on, from the bottom up, ending with NULL. */
const sim_trait *const *sim_traits(void);

#endif
