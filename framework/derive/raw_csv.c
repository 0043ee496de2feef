#include "derive/raw_csv.h"

#include "core/catalog/catalog_state.h"
#include "util/array.h"
#include "util/error.h"
#include "util/hash_table.h"

#include <csv.h>
#include <errno.h>
#include <math.h>

enum { FIELD_BLOCK, FIELD_INSTANCE, FIELD_EVENT, FIELD_VALUE, FIELD_COUNT };
enum { MAX_ROW_BYTES = 4096, MAX_CELLS = 64 };

static const char *const field_names[FIELD_COUNT] = {"block", "instance", "event", "value"};

typedef struct raw_key {
    uint32_t block; /* its index in the catalog */
    uint32_t instance;
    uint32_t event;
} raw_key;

typedef struct raw_value {
    raw_key key;
    double value;
    unsigned long line;
    UT_hash_handle hh;
} raw_value;

typedef struct csv_reader {
    gtally_catalog *catalog;
    raw_value *values;
    gtally_status status;
    gtally_error *error;
    unsigned long line;
    char separator;
    size_t cell_of[FIELD_COUNT];
    size_t width;             /* of the first row; 0 before it */
    unsigned long title_line; /* the first line above that row, or 0 */

    /* The row being read. Its cells point into `text`, which its bytes in the file always fit. */
    size_t row_bytes;
    size_t text_length;
    size_t cell_count;
    const char *cells[MAX_CELLS];
    char text[MAX_ROW_BYTES + 2];
} csv_reader;

#define REFUSE(self, ...) GTALLY_FAIL((self)->error, GTALLY_ERROR_INPUT, __VA_ARGS__)

/* The command never sets a locale, so strtod takes a decimal point. */
static bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

static bool parse_index(const char *text, uint32_t *index)
{
    double number;
    if (!parse_number(text, &number) || number < 0 || number > UINT32_MAX)
        return false;
    *index = (uint32_t)number;
    return *index == number;
}

static const gtally_block_info *find_block(const gtally_catalog *catalog, const char *name,
                                           uint32_t *index)
{
    const gtally_block_info *block;
    for (*index = 0; (block = gtally_catalog_block(catalog, *index, NULL)); ++*index) {
        if (strcasecmp(block->name, name) == 0)
            return block;
    }
    return parse_index(name, index) ? gtally_catalog_block(catalog, *index, NULL) : NULL;
}

static bool find_event(const gtally_block_info *block, const char *name, uint32_t *id)
{
    const bool numbered = parse_index(name, id);
    if (numbered && *id < block->event_id_limit)
        return true;
    for (uint32_t i = 0; i < block->event_count; i++) {
        const gtally_block_event *event = &block->events[i];
        if (numbered ? event->id == *id : strcasecmp(event->name, name) == 0) {
            *id = event->id;
            return true;
        }
    }
    return false;
}

/* For a block whose events are too many to list. */
static bool ask_for_event(gtally_catalog *catalog, const char *name, raw_key *key)
{
    gtally_input input;
    const bool found = gtally_catalog_event(catalog, key->block, name, &input) == GTALLY_OK;
    key->event = input.id;
    return found;
}

static const char *field(const csv_reader *self, int which)
{
    return self->cells[self->cell_of[which]];
}

static gtally_status parse_key(const csv_reader *self, raw_key *key)
{
    const gtally_block_info *block =
        find_block(self->catalog, field(self, FIELD_BLOCK), &key->block);
    if (!block)
        return REFUSE(self, "there is no block '%s'; 'gputally counters --raw' lists them",
                      field(self, FIELD_BLOCK));
    if (!parse_index(field(self, FIELD_INSTANCE), &key->instance) ||
        key->instance >= block->instance_count)
        return REFUSE(self, "%s has no instance '%s': it has %u, numbered from 0", block->name,
                      field(self, FIELD_INSTANCE), block->instance_count);
    if (!find_event(block, field(self, FIELD_EVENT), &key->event) &&
        !ask_for_event(self->catalog, field(self, FIELD_EVENT), key))
        return REFUSE(self, "%s has no event '%s'; 'gputally counters --raw' lists them",
                      block->name, field(self, FIELD_EVENT));
    return GTALLY_OK;
}

static gtally_status parse_value(const csv_reader *self, double *value)
{
    const char *text = field(self, FIELD_VALUE);
    *value = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
    if (*text && !parse_number(text, value))
        return REFUSE(self,
                      "the value '%s' is no number: write it as 1234.5, with no grouping or unit, "
                      "or leave it empty if it is missing",
                      text);
    /* Spreadsheets that separate cells by semicolons group thousands by points. */
    const char *point = strchr(text, '.');
    if (self->separator == ';' && point && point - text <= 3 && strlen(point) == 4 && *text != '0')
        return REFUSE(self,
                      "the value '%s' is ambiguous in a file with semicolons: remove a thousands "
                      "separator, or add a 0 to a fraction",
                      text);
    return GTALLY_OK;
}

static gtally_status take_value(csv_reader *self)
{
    raw_key key = {0};
    double value;
    gtally_status status = parse_key(self, &key);
    if (status == GTALLY_OK)
        status = parse_value(self, &value);
    if (status != GTALLY_OK)
        return status;

    raw_value *entry;
    HASH_FIND(hh, self->values, &key, sizeof key, entry);
    if (entry)
        return REFUSE(self, "%s,%s,%s repeats line %lu: keep one value for each raw counter",
                      field(self, FIELD_BLOCK), field(self, FIELD_INSTANCE),
                      field(self, FIELD_EVENT), entry->line);
    if (!(entry = malloc(sizeof *entry)))
        return GTALLY_FAIL_MEMORY(self->error);
    *entry = (raw_value){.key = key, .value = value, .line = self->line};
    HASH_ADD(hh, self->values, key, sizeof key, entry);
    if (GTALLY_HASH_ADDED(entry))
        return GTALLY_OK;
    free(entry);
    return GTALLY_FAIL_MEMORY(self->error);
}

static size_t count_cells_named(csv_reader *self, int which)
{
    size_t count = 0;
    for (size_t i = 0; i < self->cell_count; i++) {
        if (strcasecmp(self->cells[i], field_names[which]) == 0) {
            self->cell_of[which] = i;
            count++;
        }
    }
    return count;
}

static gtally_status refuse_first_row(csv_reader *self)
{
    self->line = self->title_line ? self->title_line : self->line;
    return REFUSE(self, "the first row is neither the header block,instance,event,value nor those "
                        "four values; put the header below a title, or start the title with #");
}

static gtally_status take_first_row(csv_reader *self)
{
    size_t counts[FIELD_COUNT];
    bool is_header = false;
    for (int which = 0; which < FIELD_COUNT; which++) {
        self->cell_of[which] = (size_t)which;
        counts[which] = count_cells_named(self, which);
        is_header |= counts[which] > 0;
    }
    double number;
    if (!is_header && (self->cell_count <= FIELD_INSTANCE ||
                       !parse_number(self->cells[FIELD_INSTANCE], &number))) {
        self->title_line = self->title_line ? self->title_line : self->line;
        return GTALLY_OK;
    }
    self->width = self->cell_count;
    /* Only a header shows that what came before it was a title, and not a mistyped value. */
    if (!is_header && (self->title_line || self->cell_count != FIELD_COUNT))
        return refuse_first_row(self);
    if (!is_header)
        return take_value(self);
    for (int which = 0; which < FIELD_COUNT; which++) {
        if (counts[which] != 1)
            return REFUSE(self, "the header needs one column named '%s', and has %zu",
                          field_names[which], counts[which]);
    }
    return GTALLY_OK;
}

static gtally_status take_row(csv_reader *self)
{
    if (self->text_length == self->cell_count) /* Every cell is empty. */
        return GTALLY_OK;
    if (self->width == 0)
        return take_first_row(self);
    if (self->cell_count != self->width)
        return REFUSE(self, "this row has %zu cells where the first has %zu%s", self->cell_count,
                      self->width,
                      self->cell_count > self->width ? "; numbers take no commas" : "");
    return take_value(self);
}

static void on_cell(void *bytes, size_t length, void *user_data)
{
    csv_reader *self = user_data;
    if (self->status != GTALLY_OK)
        return;
    if (self->cell_count == MAX_CELLS) {
        self->status = REFUSE(self, "a row may have at most %d cells", MAX_CELLS);
        return;
    }
    char *cell = self->text + self->text_length;
    if (length)
        memcpy(cell, bytes, length);
    cell[length] = '\0';
    self->cells[self->cell_count++] = cell;
    self->text_length += length + 1;
}

static void on_row(int terminator, void *user_data)
{
    (void)terminator;
    csv_reader *self = user_data;
    if (self->status == GTALLY_OK)
        self->status = take_row(self);
    self->row_bytes = self->text_length = self->cell_count = 0;
}

/* Reads up to and including a line's end, of any system's kind, and gives that as '\n'. */
static size_t read_line(FILE *file, char *line, size_t capacity)
{
    size_t length = 0;
    for (int byte; length < capacity && (byte = getc_unlocked(file)) != EOF;) {
        if (byte == '\r' && (byte = getc_unlocked(file)) != '\n') {
            ungetc(byte, file);
            byte = '\n';
        }
        line[length++] = (char)byte;
        if (byte == '\n')
            break;
    }
    line[length] = '\0';
    return length;
}

static gtally_status refuse_syntax(csv_reader *self, struct csv_parser *parser)
{
    if (csv_error(parser) != CSV_EPARSE)
        return GTALLY_FAIL_MEMORY(self->error);
    return REFUSE(self, "a quotation mark is misplaced or never closed");
}

static gtally_status take_line(csv_reader *self, struct csv_parser *parser, const char *line,
                               size_t length)
{
    if (strlen(line) != length)
        return REFUSE(self, "this is not UTF-8 text (UTF-16 or a workbook?): save it as CSV UTF-8");
    if (self->row_bytes + length > MAX_ROW_BYTES)
        return REFUSE(self, "a row may have at most %d bytes; is a quotation mark not closed?",
                      MAX_ROW_BYTES);
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (self->line == 1 && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    const char first = line[strspn(line, " \t")];
    if (self->row_bytes == 0 && (first == '#' || first == '\n'))
        return GTALLY_OK;

    const char *separator = strpbrk(line, ",;\t");
    if (!self->separator && separator) {
        self->separator = *separator;
        csv_set_delim(parser, (unsigned char)*separator);
    }
    length = strlen(line);
    self->row_bytes += length;
    if (csv_parse(parser, line, length, on_cell, on_row, self) != length)
        return refuse_syntax(self, parser);
    return self->status;
}

static gtally_status read_values(csv_reader *self, FILE *file, const char *file_name)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    char line[MAX_ROW_BYTES + 2];
    for (size_t length;
         self->status == GTALLY_OK && (length = read_line(file, line, MAX_ROW_BYTES + 1));) {
        self->line++;
        self->status = take_line(self, &parser, line, length);
    }
    const int read_errno = ferror(file) ? errno : 0;
    if (self->status == GTALLY_OK && csv_fini(&parser, on_cell, on_row, self) != 0)
        self->status = refuse_syntax(self, &parser);
    if (self->status == GTALLY_OK && self->title_line && self->width == 0)
        self->status = refuse_first_row(self);
    csv_free(&parser);

    if (read_errno)
        return GTALLY_FAIL(self->error, GTALLY_ERROR_IO, "cannot read %s: %s", file_name,
                           strerror(read_errno));
    if (self->status != GTALLY_OK)
        return GTALLY_FAIL(self->error, self->status, "%s:%lu: %s", file_name, self->line,
                           self->error->message);
    if (!self->values)
        return REFUSE(self, "%s has no values: it needs rows of block,instance,event,value",
                      file_name);
    return GTALLY_OK;
}

static double value_of(const csv_reader *self, const gtally_column *column)
{
    raw_key key = {.instance = column->instance, .event = column->event};
    raw_value *entry = NULL;
    if (find_block(self->catalog, column->block, &key.block))
        HASH_FIND(hh, self->values, &key, sizeof key, entry);
    return entry ? entry->value : gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
}

gtally_status gtally_read_raw_csv(FILE *file, const char *file_name, gtally_catalog *catalog,
                                  const gtally_plan *plan, double *row, gtally_error *error)
{
    gtally_error unwanted;
    csv_reader self = {.catalog = catalog, .error = error ? error : &unwanted};
    const gtally_status status = read_values(&self, file, file_name);
    for (uint32_t i = 0; i < gtally_plan_column_count(plan); i++)
        row[i] = value_of(&self, gtally_plan_column(plan, i));

    raw_value *entry = self.values;
    HASH_CLEAR(hh, self.values);
    while (entry) {
        raw_value *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    return status;
}
