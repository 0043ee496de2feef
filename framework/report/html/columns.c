#include "report/html/columns.h"

#include "report/html/base64.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Long blocks unpack fastest; wide tables get shorter ones, to bound the memory. */
enum { BLOCK_ROWS = 1 << 16, BLOCK_CELLS = 1 << 22 };

/* One column of the unwritten rows. */
typedef struct column_view {
    const double *cells;
    size_t stride;
    size_t count;
} column_view;

typedef struct packing {
    const char *coding;
    double base;
    size_t width; /* in bytes */
} packing;

static size_t field_count(const gtally_page_table *table)
{
    size_t count = 0;
    while (table->fields[count])
        count++;
    return count;
}

static packing choose_packing(column_view column)
{
    const packing floats = {"float", 0, sizeof(double)};
    double least = column.cells[0];
    double most = least;
    double previous = least;
    double longest_step = 0;
    bool rising = true;
    for (size_t i = 0; i < column.count; i++) {
        const double number = column.cells[i * column.stride];
        if (!(fabs(number) < 0x1p52) || number != (double)(int64_t)number)
            return floats;
        least = number < least ? number : least;
        most = number > most ? number : most;
        rising &= number >= previous;
        longest_step = number - previous > longest_step ? number - previous : longest_step;
        previous = number;
    }
    const double largest = rising ? longest_step : most - least;
    if (largest > UINT32_MAX)
        return floats;
    const size_t width = largest > UINT16_MAX ? 4 : largest > UINT8_MAX ? 2 : 1;
    return (packing){rising ? "step" : "offset", least, width};
}

static void pack(column_view column, packing how, unsigned char *bytes)
{
    const bool steps = strcmp(how.coding, "step") == 0;
    double from = how.base;
    for (size_t i = 0; i < column.count; i++, bytes += how.width) {
        const double number = column.cells[i * column.stride];
        if (how.width == sizeof number) {
            memcpy(bytes, &number, sizeof number);
            continue;
        }
        const uint32_t distance = (uint32_t)(number - from);
        for (size_t byte = 0; byte < how.width; byte++)
            bytes[byte] = (unsigned char)(distance >> (8 * byte));
        from = steps ? number : from;
    }
}

static bool write_column(const gtally_page_table *table, const char *name, column_view column)
{
    const packing how = choose_packing(column);
    const size_t size = column.count * how.width;
    unsigned char *bytes = malloc(size + 1);
    if (!bytes)
        return false;
    pack(column, how, bytes);
    fprintf(table->out,
            "<script type=\"text/plain\" data-column=\"%u/%s\" data-coding=\"%s\" "
            "data-base=\"%" PRId64 "\" data-width=\"%zu\">",
            table->id, name, how.coding, (int64_t)how.base, how.width);
    const bool packed = gtally_put_deflated(table->out, bytes, size);
    fputs("</script>\n", table->out);
    free(bytes);
    return packed;
}

static bool write_block(gtally_page_table *table)
{
    const size_t fields = field_count(table);
    const size_t stride = fields + 2 * table->value_count;
    bool written = true;
    for (size_t i = 0; written && table->cells.count && i < stride; i++) {
        char name[32];
        if (i >= fields)
            snprintf(name, sizeof name, "%s%zu", (i - fields) % 2 ? "state" : "number",
                     (i - fields) / 2);
        const column_view column = {&table->cells.items[i], stride, table->cells.count / stride};
        written = write_column(table, i < fields ? table->fields[i] : name, column);
    }
    table->cells.count = 0;
    return written;
}

bool gtally_page_table_add(gtally_page_table *table, const double *fields,
                           const gtally_value *values)
{
    const size_t count = field_count(table);
    const size_t stride = count + 2 * table->value_count;
    table->failed |= !GTALLY_RESERVE(&table->cells, stride);
    if (table->failed)
        return false;
    double *cell = &table->cells.items[table->cells.count];
    memcpy(cell, fields, count * sizeof *cell);
    cell += count;
    for (uint32_t i = 0; i < table->value_count; i++) {
        const gtally_value value =
            values ? values[i] : (gtally_value){.missing = GTALLY_MISSING_NOT_SAMPLED};
        *cell++ = gtally_has_number(value) ? value.number : 0;
        *cell++ = gtally_page_value_state(value);
    }
    table->cells.count += stride;
    table->row_count++;
    const bool full =
        table->cells.count >= BLOCK_ROWS * stride || table->cells.count >= BLOCK_CELLS;
    table->failed = full && !write_block(table);
    return !table->failed;
}

json_t *gtally_page_table_finish(gtally_page_table *table)
{
    const bool written = !table->failed && write_block(table);
    free(table->cells.items);
    table->cells.items = NULL;
    table->cells.capacity = 0;
    return written ? json_pack("{sisI}", "id", table->id, "rows", (json_int_t)table->row_count)
                   : NULL;
}
