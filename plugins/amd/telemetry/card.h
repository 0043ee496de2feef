/* A card that the amdgpu kernel driver runs, as sysfs shows it. Nothing here wakes a card. */
#ifndef AMD_TELEMETRY_CARD_H
#define AMD_TELEMETRY_CARD_H

#include <gputally/abi/adapters.h>
#include <gputally/abi/value.h>
#include <stdbool.h>
#include <sys/types.h>

enum { AMD_VENDOR_ID = 0x1002 };

typedef struct amd_card {
    uint32_t device_id;
    char pci_address[20];
    char folder[64];      /* the PCI device's */
    char hwmon[32];       /* within `folder`; empty if there is none */
    char render_node[48]; /* "/dev/dri/renderD128" */
} amd_card;

bool card_at_index(uint32_t index, amd_card *card);
bool card_at_address(const char *pci_address, amd_card *card);

void card_describe(const amd_card *card, gtally_adapter_info *adapter);

/* Reads a file of the card's folder in one call, as sysfs needs, and ends it with a NUL. Gives the
 * length, or -errno. */
ssize_t card_read(const amd_card *card, const char *name, char *buffer, size_t capacity);

bool card_has_file(const amd_card *card, const char *name);
bool card_is_asleep(const amd_card *card);

/* From VCN 4 one ring decodes and encodes, and the kernel books all of its time as encoding. */
bool card_has_one_video_ring(const amd_card *card);

/* What a failed read or ioctl of a card says about a value. */
gtally_missing card_missing_from_errno(int error_number);

#endif
