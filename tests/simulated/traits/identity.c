/* Who the adapters claim to be. They differ only in UUID and PCI bus, like two equal cards. */
#include "simulated/driver/trait.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void set_number(uint32_t *field, const char *variable)
{
    *field = (uint32_t)sim_setting(variable, *field);
}

static void set_text(char *field, size_t bytes, const char *variable, const char *fallback)
{
    const char *text = getenv(variable);
    snprintf(field, bytes, "%s", text ? text : fallback);
}

static void describe_product(VkPhysicalDeviceProperties *properties)
{
    properties->deviceType = (VkPhysicalDeviceType)sim_setting(
        "GTALLY_SIM_DEVICE_TYPE", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
    set_number(&properties->vendorID, "GTALLY_SIM_VENDOR_ID");
    set_number(&properties->deviceID, "GTALLY_SIM_DEVICE_ID");
    set_number(&properties->driverVersion, "GTALLY_SIM_DRIVER_VERSION");
    set_text(properties->deviceName, sizeof properties->deviceName, "GTALLY_SIM_NAME",
             "Simulated GPU");
}

static void describe_driver(VkDriverId *id, char *name)
{
    *id = (VkDriverId)sim_setting("GTALLY_SIM_DRIVER_ID", *id);
    set_text(name, VK_MAX_DRIVER_NAME_SIZE, "GTALLY_SIM_DRIVER_NAME", "simulated");
}

static void describe_uuid(uint32_t adapter, uint8_t *uuid)
{
    memset(uuid, (int)sim_setting("GTALLY_SIM_UUID_BYTE", 0x51), VK_UUID_SIZE);
    uuid[VK_UUID_SIZE - 1] = (uint8_t)adapter;
}

static void describe_bus(uint32_t adapter, VkPhysicalDevicePCIBusInfoPropertiesEXT *place)
{
    place->pciDomain = place->pciDevice = place->pciFunction = 0;
    place->pciBus = (uint32_t)sim_setting("GTALLY_SIM_PCI_BUS", 0xe0) + adapter;
}

static void describe(uint32_t adapter, VkBaseOutStructure *item)
{
    switch (item->sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2:
        describe_product(&((VkPhysicalDeviceProperties2 *)item)->properties);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES: {
        VkPhysicalDeviceDriverProperties *driver = (void *)item;
        describe_driver(&driver->driverID, driver->driverName);
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES: {
        VkPhysicalDeviceVulkan12Properties *core = (void *)item;
        describe_driver(&core->driverID, core->driverName);
        break;
    }
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES:
        describe_uuid(adapter, ((VkPhysicalDeviceIDProperties *)item)->deviceUUID);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES:
        describe_uuid(adapter, ((VkPhysicalDeviceVulkan11Properties *)item)->deviceUUID);
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT:
        describe_bus(adapter, (void *)item);
        break;
    default:
        break;
    }
}

const sim_trait sim_identity_trait = {
    .extension = VK_EXT_PCI_BUS_INFO_EXTENSION_NAME,
    .describe = describe,
};
