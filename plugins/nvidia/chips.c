#include "chips.h"

#include <gputally/abi/helpers.h>
#include <strings.h>

#define CHIP(name, capability, description) \
    { \
        {sizeof(gtally_target_info), name, "NVIDIA " description}, capability \
    }

static const known_chip chips[] = {
    CHIP("tu102", 75, "Turing"),
    CHIP("tu104", 75, "Turing"),
    CHIP("tu106", 75, "Turing"),
    CHIP("tu116", 75, "Turing"),
    CHIP("tu117", 75, "Turing"),
    CHIP("ga100", 80, "Ampere: A100"),
    CHIP("ga102", 86, "Ampere"),
    CHIP("ga103", 86, "Ampere"),
    CHIP("ga104", 86, "Ampere"),
    CHIP("ga106", 86, "Ampere"),
    CHIP("ga107", 86, "Ampere"),
    CHIP("ga10b", 87, "Ampere: Jetson Orin"),
    CHIP("ad102", 89, "Ada"),
    CHIP("ad103", 89, "Ada"),
    CHIP("ad104", 89, "Ada"),
    CHIP("ad106", 89, "Ada"),
    CHIP("ad107", 89, "Ada"),
    CHIP("gh100", 90, "Hopper: H100, H200"),
    CHIP("gb100", 100, "Blackwell: B200"),
    CHIP("gb102", 100, "Blackwell"),
    CHIP("gb110", 103, "Blackwell: B300"),
    CHIP("gb112", 103, "Blackwell"),
    CHIP("gb10b", 110, "Blackwell: Jetson Thor"),
    CHIP("gb202", 120, "Blackwell"),
    CHIP("gb203", 120, "Blackwell"),
    CHIP("gb205", 120, "Blackwell"),
    CHIP("gb206", 120, "Blackwell"),
    CHIP("gb207", 120, "Blackwell"),
    CHIP("gb20b", 121, "Blackwell: GB10"),
    CHIP("gb20c", 121, "Blackwell"),
};

const known_chip *chip_at(uint32_t index)
{
    return index < GTALLY_COUNT_OF(chips) ? &chips[index] : NULL;
}

const known_chip *chip_named(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(chips); i++)
        if (strcasecmp(chips[i].target.name, name) == 0)
            return &chips[i];
    return NULL;
}
