#include "telemetry/cards.h"

#include "simulated/use.h"
#include "support/drivers.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int card_count;
static size_t folder_length;

const char *cards_find_captures(const char *tests)
{
    const char *chosen = getenv("GTALLY_TEST_AMD_CAPTURES");
    const char *folder = chosen ? chosen : CAPTURES;
    if (access(folder, R_OK) == 0)
        return folder;
    test_skip(tests, "there is no " CAPTURES ", nor GTALLY_TEST_AMD_CAPTURES");
    return NULL;
}

static FILE *open_description(void)
{
    FILE *file = fopen("cards.umockdev", "a");
    ck_assert_ptr_nonnull(file);
    return file;
}

static void describe_node(FILE *file, const char *pci_address, const char *kind, int minor)
{
    fprintf(file,
            "P: /devices/pci0000:00/%1$s/drm/%2$s%3$d\nN: dri/%2$s%3$d=00\n"
            "E: DEVNAME=/dev/dri/%2$s%3$d\nE: SUBSYSTEM=drm\nA: dev=226:%3$d\n"
            "L: device=../../../%1$s\n\n",
            pci_address, kind, minor);
}

void cards_add(const char *pci_address)
{
    if (card_count == 0)
        test_use_driver(0);
    FILE *file = open_description();
    if (card_count)
        putc('\n', file);
    describe_node(file, pci_address, "card", card_count);
    describe_node(file, pci_address, "renderD", 128 + card_count++);
    fprintf(file,
            "P: /devices/pci0000:00/%1$s\nE: DRIVER=amdgpu\nE: PCI_ID=1002:73BF\n"
            "E: PCI_SLOT_NAME=%1$s\nE: SUBSYSTEM=pci\n",
            pci_address);
    fclose(file);
}

void cards_add_bytes(const char *name, const void *bytes, size_t length)
{
    FILE *file = open_description();
    fprintf(file, length ? "H: %s=" : "A: %s=", name);
    for (size_t i = 0; i < length; i++)
        fprintf(file, "%02X", ((const unsigned char *)bytes)[i]);
    putc('\n', file);
    fclose(file);
}

void cards_add_file(const char *name, const char *text)
{
    cards_add_bytes(name, text, strlen(text));
}

static int add_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)place;
    if (type == FTW_F)
        cards_add_bytes(path + folder_length + 1, test_read_file(path), (size_t)status->st_size);
    return 0;
}

void cards_add_folder(const char *path)
{
    folder_length = strlen(path);
    ck_assert_int_eq(nftw(path, add_entry, 8, 0), 0);
}

void cards_add_typical(const char *pci_address)
{
    cards_add(pci_address);
    cards_add_file("power/runtime_status", "active\n");
    cards_add_file("gpu_busy_percent", "25\n");
    cards_add_file("mem_info_vram_used", "1073741824\n");
    cards_add_file("mem_info_vram_total", "8589934592\n");
    cards_add_file("hwmon/hwmon3/freq1_input", "1500000000\n");
    cards_add_file("hwmon/hwmon3/freq2_input", "875000000\n");
    cards_add_file("hwmon/hwmon3/power1_average", "41500000\n");
    cards_add_file("hwmon/hwmon3/temp1_input", "56000\n");
}

void cards_add_measurable(void)
{
    cards_add_typical(FIRST_CARD);
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DEVICE_ID", "0x73bf", 1);
    setenv("GTALLY_SIM_PCI_BUS", "3", 1);
}

static bool has_reading(const json_t *rows)
{
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        const char *counter;
        const json_t *reason;
        json_object_foreach (json_object_get(row, "missing"), counter, reason) {
            if (strcmp(json_string_value(reason), "not_sampled") == 0)
                return false;
        }
    }
    return true;
}

/* On a loaded machine a sampler may miss so short an interval, so longer ones follow. */
json_t *cards_monitor(test_output *output, const char *options)
{
    json_t *rows = NULL;
    for (int ms = 40; ms < 2000 && !(rows && has_reading(rows)); ms *= 4) {
        const test_output result =
            test_run_ok("with-cards gputally monitor -n 1 -i %dms --format json %s", ms, options);
        rows = test_parse_rows(result.out);
        if (output)
            *output = result;
    }
    return rows;
}

json_t *cards_read(const char *counters)
{
    char options[512];
    snprintf(options, sizeof options, "-c '%s'", counters);
    const json_t *rows = cards_monitor(NULL, options);
    ck_assert_uint_eq(json_array_size(rows), 1);
    return json_array_get(rows, 0);
}

/* Root may open anything, until it gives that right up. */
test_output cards_run_denied(const char *command)
{
    return test_run("with-cards sh -c 'chmod 0 $UMOCKDEV_DIR/dev/dri/renderD128; exec %s %s'",
                    geteuid() ? "" : "setpriv --bounding-set=-dac_override,-dac_read_search",
                    command);
}
