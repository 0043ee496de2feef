/* GPUPerfAPI's binary interface on 64-bit Linux: the numbers and layouts of AMD's releases 3.17 and
 * 4.3, under names of our own. functions.def has the functions. */
#ifndef GTALLY_VULKAN_GPA_INTERFACE_H
#define GTALLY_VULKAN_GPA_INTERFACE_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

/* An opaque pointer to clients. */
typedef uintptr_t gpa_handle;

/* X(name, value, text) */
#define GPA_STATUSES(X) \
    X(OK, 0, "Ok") \
    X(NOT_READY, 1, "The result is not ready") \
    X(NULL_POINTER, -1, "A pointer is null") \
    X(CONTEXT_NOT_OPEN, -2, "The context is not open") \
    X(CONTEXT_ALREADY_OPEN, -3, "A context is already open") \
    X(INDEX_OUT_OF_RANGE, -4, "An index is out of range") \
    X(COUNTER_NOT_FOUND, -5, "The counter was not found") \
    X(ALREADY_ENABLED, -6, "The counter is already enabled") \
    X(NO_COUNTERS_ENABLED, -7, "No counter is enabled") \
    X(NOT_ENABLED, -8, "The counter is not enabled") \
    X(LIST_ALREADY_ENDED, -9, "The command list has already ended") \
    X(LIST_ALREADY_STARTED, -10, "The command list has already begun") \
    X(LIST_NOT_ENDED, -11, "A command list has not ended") \
    X(NOT_ENOUGH_PASSES, -12, "Some passes were not recorded") \
    X(SAMPLE_NOT_STARTED, -13, "The sample has not begun") \
    X(SAMPLE_ALREADY_STARTED, -14, "The sample has already begun") \
    X(SAMPLE_NOT_ENDED, -15, "A sample has not ended") \
    X(CANNOT_CHANGE_COUNTERS, -16, "Counters cannot change once the session has begun") \
    X(SESSION_NOT_FOUND, -17, "The session was not found") \
    X(SAMPLE_NOT_FOUND, -18, "The sample was not found") \
    X(CONTEXT_NOT_FOUND, -19, "The context was not found") \
    X(LIST_NOT_FOUND, -20, "The command list was not found") \
    X(READING_RESULT, -21, "The sample's result cannot be read") \
    X(PASSES_DIFFER, -22, "The passes have different samples") \
    X(FAILED, -23, "The call failed") \
    X(HARDWARE_NOT_SUPPORTED, -24, "The hardware is not supported") \
    X(DRIVER_NOT_SUPPORTED, -25, "The driver is not supported") \
    X(API_NOT_SUPPORTED, -26, "The graphics API is not supported") \
    X(INVALID_PARAMETER, -27, "A parameter is invalid") \
    X(LOAD_FAILED, -28, "A library cannot be loaded") \
    X(MAJOR_VERSION_MISMATCH, -29, "The major version differs") \
    X(MINOR_VERSION_MISMATCH, -30, "The minor version is too new") \
    X(NOT_INITIALIZED, -31, "The library is not initialized") \
    X(ALREADY_INITIALIZED, -32, "The library is already initialized") \
    X(SAMPLE_IN_SECONDARY, -33, "The sample is on a secondary command list") \
    X(INCOMPATIBLE_SAMPLE_TYPES, -34, "The sample type is not supported") \
    X(SESSION_ALREADY_STARTED, -35, "The session has already begun") \
    X(SESSION_NOT_STARTED, -36, "The session is not running") \
    X(SESSION_NOT_ENDED, -37, "The session has not ended") \
    X(INVALID_DATA_TYPE, -38, "A data type is invalid") \
    X(INVALID_EQUATION, -39, "A counter's formula is invalid") \
    X(TIMEOUT, -40, "The GPU did not finish in time") \
    X(ALREADY_LOADED, -41, "The library is already loaded") \
    X(OTHER_SESSION_ACTIVE, -42, "Another session is running") \
    X(EXCEPTION, -43, "An exception occurred") \
    X(INVALID_GROUP_DATA, -44, "A counter group's data is invalid")

typedef int32_t gpa_status;
#define GPA_STATUS_CONSTANT(name, value, text) GPA_##name = (value),
enum { GPA_STATUSES(GPA_STATUS_CONSTANT) };

enum { GPA_TYPE_FLOAT64, GPA_TYPE_UINT64 };

enum {
    GPA_USAGE_RATIO,
    GPA_USAGE_PERCENTAGE,
    GPA_USAGE_CYCLES,
    GPA_USAGE_MILLISECONDS,
    GPA_USAGE_BYTES,
    GPA_USAGE_ITEMS,
    GPA_USAGE_KILOBYTES,
    GPA_USAGE_NANOSECONDS
};

enum { GPA_LOG_ERROR = 1 };
typedef void (*gpa_log_callback)(uint32_t type, const char *message);

enum { GPA_LIST_PRIMARY = 1, GPA_LIST_SECONDARY = 2 };

/* A session may be of the second and third types together. */
enum { GPA_SESSION_DISCRETE, GPA_SESSION_STREAMING, GPA_SESSION_SQTT, GPA_SESSION_TYPES = 4 };

enum { GPA_INITIALIZE_SIMULTANEOUS_QUEUES = 1, GPA_INITIALIZE_SQTT = 3 };

enum {
    GPA_OPEN_HIDE_DERIVED = 0x01,
    GPA_OPEN_CLOCKS_NONE = 0x08,
    GPA_OPEN_CLOCKS_PEAK = 0x10,
    GPA_OPEN_CLOCKS_MIN_MEMORY = 0x20,
    GPA_OPEN_CLOCKS_MIN_ENGINE = 0x40,
    GPA_OPEN_ANY_CLOCKS = 0x78,
    GPA_OPEN_HARDWARE_COUNTERS = 0x80,
    GPA_OPEN_LONG_INFO = 0x10000000
};

typedef struct gpa_open_info {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    /* Present only with GPA_OPEN_LONG_INFO. */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
} gpa_open_info;

typedef struct gpa_uuid_3 {
    uint64_t data_1;
    uint16_t data_2;
    uint16_t data_3;
    uint8_t data_4[8];
} gpa_uuid_3;

typedef struct gpa_uuid_4 {
    uint32_t data_1;
    uint16_t data_2;
    uint16_t data_3;
    uint8_t data_4[8];
} gpa_uuid_4;

typedef struct gpa_spm_counter {
    uint32_t block;
    uint32_t instance;
    uint32_t first_value;
    uint32_t event;
} gpa_spm_counter;

/* Streamed counters, which the client has taken out of a trace. */
typedef struct gpa_spm_data {
    uint32_t interval_count;
    uint32_t counter_count;
    uint32_t value_count;
    uint32_t value_bytes;
    const uint64_t *timestamps;
    const gpa_spm_counter *counters;
    const void *values;
} gpa_spm_data;

/* The functions follow. `minor` is the size of the whole table. */
typedef struct gpa_table_header {
    uint32_t major;
    uint32_t minor;
} gpa_table_header;

#endif
