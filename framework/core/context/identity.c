/* Who an adapter is: what Vulkan says of it, and the ids that tell it from others. */
#include "core/context/adapter_state.h"
#include "util/error.h"
#include "util/names.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct identity_extensions {
    bool has_driver_properties;
    bool has_pci_bus_info;
} identity_extensions;

static gtally_status find_extensions(const gtally_vulkan_adapter *vulkan,
                                     identity_extensions *found, gtally_error *error)
{
    const PFN_vkEnumerateDeviceExtensionProperties enumerate =
        GTALLY_INSTANCE_PROC(vulkan, vkEnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    if (!enumerate || enumerate(vulkan->physical_device, NULL, &count, NULL) < 0)
        return GTALLY_OK;
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions)
        return GTALLY_FAIL_MEMORY(error);
    if (enumerate(vulkan->physical_device, NULL, &count, extensions) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = extensions[i].extensionName;
        found->has_driver_properties |= !strcmp(name, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
        found->has_pci_bus_info |= !strcmp(name, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
    }
    free(extensions);
    return GTALLY_OK;
}

static void read_ids(const gtally_vulkan_adapter *vulkan, const identity_extensions *extensions,
                     gtally_adapter_info *info)
{
    const PFN_vkGetPhysicalDeviceProperties2 get_properties =
        vulkan->instance_version >= VK_API_VERSION_1_1
            ? GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties2)
            : GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties2KHR);
    if (!get_properties)
        return;
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
    if (extensions->has_driver_properties || info->api_version >= VK_API_VERSION_1_2) {
        driver.pNext = properties.pNext;
        properties.pNext = &driver;
    }
    if (extensions->has_pci_bus_info) {
        bus.pNext = properties.pNext;
        properties.pNext = &bus;
    }
    get_properties(vulkan->physical_device, &properties);

    memcpy(info->uuid, ids.deviceUUID, sizeof info->uuid);
    info->driver_id = driver.driverID;
    memcpy(info->driver_name, driver.driverName, sizeof info->driver_name);
    memcpy(info->driver_info, driver.driverInfo, sizeof info->driver_info);
    if (extensions->has_pci_bus_info)
        snprintf(info->pci_address, sizeof info->pci_address, "%04x:%02x:%02x.%x", bus.pciDomain,
                 bus.pciBus & 0xffU, bus.pciDevice & 0xffU, bus.pciFunction & 0xfU);
}

gtally_status gtally_describe_physical_device(const gtally_vulkan_adapter *vulkan,
                                              gtally_adapter_info *info, gtally_error *error)
{
    const PFN_vkGetPhysicalDeviceProperties get_properties =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties);
    if (!get_properties)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "get_instance_proc_addr does not give vkGetPhysicalDeviceProperties; "
                           "pass the vkGetInstanceProcAddr that made the instance");
    VkPhysicalDeviceProperties properties;
    get_properties(vulkan->physical_device, &properties);
    *info = (gtally_adapter_info){.struct_size = sizeof *info,
                                  .vendor_id = properties.vendorID,
                                  .device_id = properties.deviceID,
                                  .device_type = properties.deviceType,
                                  .api_version = properties.apiVersion,
                                  .driver_version = properties.driverVersion};
    memcpy(info->name, properties.deviceName, sizeof info->name);
    identity_extensions extensions = {0};
    const gtally_status status = find_extensions(vulkan, &extensions, error);
    if (status == GTALLY_OK)
        read_ids(vulkan, &extensions, info);
    gtally_adapter_info_tidy(info);
    return status;
}

void gtally_adapter_info_tidy(gtally_adapter_info *info)
{
    info->struct_size = sizeof *info;
    info->pci_address[sizeof info->pci_address - 1] = '\0';
    info->name[sizeof info->name - 1] = '\0';
    info->driver_name[sizeof info->driver_name - 1] = '\0';
    info->driver_info[sizeof info->driver_info - 1] = '\0';
}

static bool has_uuid(const gtally_adapter_info *adapter)
{
    static const uint8_t unknown[sizeof adapter->uuid];
    return memcmp(adapter->uuid, unknown, sizeof unknown) != 0;
}

bool gtally_same_hardware(const gtally_adapter_info *left, const gtally_adapter_info *right)
{
    return (has_uuid(left) && memcmp(left->uuid, right->uuid, sizeof left->uuid) == 0) ||
           (left->pci_address[0] && gtally_same_name(left->pci_address, right->pci_address));
}

gtally_uuid_text gtally_uuid_to_text(const uint8_t uuid[16])
{
    gtally_uuid_text hex;
    for (size_t i = 0; i < 16; i++)
        snprintf(hex.text + 2 * i, 3, "%02x", uuid[i]);
    return hex;
}

bool gtally_uuid_from_text(const char *text, uint8_t uuid[16])
{
    static const char digits[] = "0123456789abcdef";
    size_t count = 0;
    memset(uuid, 0, 16);
    for (; *text; text++) {
        if (*text == '-')
            continue;
        const char *digit = strchr(digits, gtally_fold_case(*text));
        if (!digit || count == 32)
            return false;
        uuid[count / 2] = (uint8_t)(uuid[count / 2] << 4 | (digit - digits));
        count++;
    }
    return count == 32;
}

int gtally_adapter_has_id(const gtally_adapter_info *adapter, const char *id)
{
    if (!adapter || !id)
        return 0;
    uint8_t uuid[sizeof adapter->uuid];
    if (gtally_uuid_from_text(id, uuid))
        return has_uuid(adapter) && memcmp(uuid, adapter->uuid, sizeof uuid) == 0;
    const char *domain_end = strchr(adapter->pci_address, ':');
    return domain_end &&
           (gtally_same_name(id, adapter->pci_address) || gtally_same_name(id, domain_end + 1));
}

gtally_adapter_key gtally_adapter_key_of(const gtally_adapter_info *adapter)
{
    gtally_adapter_key key = {{0}};
    snprintf(key.text, sizeof key.text, "%s-%.19s-%u", gtally_uuid_to_text(adapter->uuid).text,
             adapter->pci_address, adapter->driver_id);
    for (char *letter = key.text; *letter; letter++)
        if (!strchr("0123456789abcdef-", *letter))
            *letter = '_';
    return key;
}
