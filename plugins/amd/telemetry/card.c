#include "card.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define DRM_CLASS "/sys/class/drm/"

ssize_t card_read(const amd_card *card, const char *name, char *buffer, size_t capacity)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", card->folder, name);
    buffer[0] = '\0';
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return -errno;
    const ssize_t length = read(file, buffer, capacity - 1);
    const int cause = errno;
    close(file);
    if (length < 0)
        return -cause;
    buffer[length] = '\0';
    return length;
}

bool card_has_file(const amd_card *card, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", card->folder, name);
    return access(path, F_OK) == 0;
}

bool card_is_asleep(const amd_card *card)
{
    char status[32];
    card_read(card, "power/runtime_status", status, sizeof status);
    return strncmp(status, "suspend", strlen("suspend")) == 0; /* -ed or -ing */
}

bool card_has_one_video_ring(const amd_card *card)
{
    /* VCN goes by the name of UVD before it. Of those, only Vega's version 7 is listed here. */
    enum { FIRST_UNIFIED_VCN = 4, VEGA_UVD = 7 };
    char text[16];
    card_read(card, "ip_discovery/die/0/UVD/0/major", text, sizeof text);
    const long major = strtol(text, NULL, 10);
    return major >= FIRST_UNIFIED_VCN && major != VEGA_UVD;
}

gtally_missing card_missing_from_errno(int error_number)
{
    switch (error_number) {
    case ENOENT:
    case EINVAL:
    case EOPNOTSUPP:
    case EFAULT: /* a register that the kernel does not let out */
        return GTALLY_MISSING_UNSUPPORTED;
    case EPERM:
        return GTALLY_MISSING_ASLEEP;
    case EACCES:
        return GTALLY_MISSING_PERMISSION;
    case ENODEV:
        return GTALLY_MISSING_DEVICE_LOST;
    default:
        return GTALLY_MISSING_DRIVER;
    }
}

static void find_hwmon(amd_card *card)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hwmon", card->folder);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            snprintf(card->hwmon, sizeof card->hwmon, "hwmon/%.20s", entry->d_name);
    closedir(folder);
}

static bool load_card(int node, amd_card *card)
{
    *card = (amd_card){0};
    snprintf(card->folder, sizeof card->folder, DRM_CLASS "renderD%d/device", node);
    snprintf(card->render_node, sizeof card->render_node, "/dev/dri/renderD%d", node);

    char uevent[1024];
    card_read(card, "uevent", uevent, sizeof uevent);
    const char *ids = strstr(uevent, "PCI_ID=");
    const char *address = strstr(uevent, "PCI_SLOT_NAME=");
    if (!strstr(uevent, "DRIVER=amdgpu\n") || !ids || !address ||
        sscanf(ids, "PCI_ID=%*x:%4x", &card->device_id) != 1 ||
        sscanf(address, "PCI_SLOT_NAME=%19s", card->pci_address) != 1)
        return false;
    find_hwmon(card);
    return true;
}

/* The lowest number of a render node above `after`, or INT_MAX. */
static int next_node(DIR *nodes, int after)
{
    int next = INT_MAX;
    rewinddir(nodes);
    for (const struct dirent *entry; (entry = readdir(nodes));) {
        int number;
        if (sscanf(entry->d_name, "renderD%9d", &number) == 1 && number > after && number < next)
            next = number;
    }
    return next;
}

/* The card with that index among those at `pci_address`, or among all if it is NULL. */
static bool find_card(const char *pci_address, uint32_t index, amd_card *card)
{
    DIR *nodes = opendir(DRM_CLASS);
    if (!nodes)
        return false;
    bool found = false;
    for (int node = -1; !found && (node = next_node(nodes, node)) != INT_MAX;)
        found = load_card(node, card) &&
                (!pci_address || strcasecmp(pci_address, card->pci_address) == 0) && index-- == 0;
    closedir(nodes);
    return found;
}

bool card_at_index(uint32_t index, amd_card *card)
{
    return find_card(NULL, index, card);
}

bool card_at_address(const char *pci_address, amd_card *card)
{
    return find_card(pci_address, 0, card);
}

void card_describe(const amd_card *card, gtally_adapter_info *adapter)
{
    adapter->vendor_id = AMD_VENDOR_ID;
    adapter->device_id = card->device_id;
    snprintf(adapter->pci_address, sizeof adapter->pci_address, "%s", card->pci_address);
    snprintf(adapter->driver_name, sizeof adapter->driver_name, "amdgpu");
    /* Only server cards have a name here, and asking libdrm for one would wake the card. */
    card_read(card, "product_name", adapter->name, sizeof adapter->name);
    adapter->name[strcspn(adapter->name, "\n")] = '\0';
    if (!adapter->name[0])
        snprintf(adapter->name, sizeof adapter->name, "AMD GPU 0x%04x", card->device_id);
}
