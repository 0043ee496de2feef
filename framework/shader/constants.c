#include "shader/constants.h"

#include "spirv/module_index.h"
#include "util/error.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const char *const axes[] = {"local_size_x", "local_size_y", "local_size_z"};

static const char *axis_in(const uint32_t *at, uint32_t id)
{
    for (uint32_t axis = 0; axis < GTALLY_COUNT_OF(axes); axis++) {
        if (gtally_word_at(at, 3 + axis) == id)
            return axes[axis];
    }
    return NULL;
}

/* GLSL's local_size_x_id makes a constant with no name. */
static const char *name_of(const gtally_module_index *module, uint32_t id)
{
    const char *name = gtally_name_of_id(module, id);
    const char *axis = module->workgroup_constant
                           ? axis_in(gtally_definition_of(module, module->workgroup_constant), id)
                           : NULL;
    for (uint32_t i = 0; !axis && i < module->size_count; i++) {
        const uint32_t *mode = module->words + module->sizes[i];
        axis = gtally_opcode(mode) == SpvOpExecutionModeId ? axis_in(mode, id) : NULL;
    }
    return *name || !axis ? name : axis;
}

static uint64_t mask_of(uint32_t bytes)
{
    return bytes < sizeof(uint64_t) ? (UINT64_C(1) << bytes * 8) - 1 : UINT64_MAX;
}

static gtally_stage_constant read_constant(const gtally_module_index *module,
                                           const uint32_t *decoration)
{
    const uint32_t *at = gtally_definition_of(module, decoration[1]);
    const uint32_t *type = gtally_definition_of(module, gtally_word_at(at, 1));
    gtally_stage_constant constant = {
        {decoration[3], sizeof(uint32_t), gtally_opcode(at) == SpvOpSpecConstantTrue},
        name_of(module, decoration[1]),
        GTALLY_CONSTANT_BOOL,
        true};
    if (gtally_opcode(at) != SpvOpSpecConstant)
        return constant;
    constant.type = gtally_opcode(type) == SpvOpTypeFloat ? GTALLY_CONSTANT_FLOAT
                    : gtally_word_at(type, 3)             ? GTALLY_CONSTANT_INT
                                                          : GTALLY_CONSTANT_UINT;
    constant.value.bytes = MAX(MIN(gtally_word_at(type, 2) / 8, sizeof(uint64_t)), 1);
    constant.value.bits = (gtally_word_at(at, 3) | (uint64_t)gtally_word_at(at, 4) << 32) &
                          mask_of(constant.value.bytes);
    return constant;
}

static bool is_spec_id(const uint32_t *at)
{
    return gtally_opcode(at) == SpvOpDecorate && gtally_word_count(at) > 3 &&
           at[2] == SpvDecorationSpecId;
}

static int compare_constants(const void *left, const void *right)
{
    const gtally_stage_constant *a = left, *b = right;
    if (a->value.id != b->value.id)
        return a->value.id < b->value.id ? -1 : 1;
    return strcmp(a->name, b->name);
}

uint32_t gtally_list_constants(const gtally_pipeline_stage *stage, gtally_arena *arena,
                               gtally_stage_constant **constants)
{
    gtally_module_index module = gtally_index_module(stage->spirv, stage->spirv_bytes);
    uint32_t count = 0;
    arena->failed |= !module.ids;
    if (!module.ids || !module.bound)
        module.word_count = 0;
    GTALLY_EACH_INSTRUCTION (at, &module)
        count += is_spec_id(at);
    *constants = GTALLY_ARENA_NEW(arena, gtally_stage_constant, count);
    count = 0;
    GTALLY_EACH_INSTRUCTION (at, &module) {
        if (*constants && is_spec_id(at))
            (*constants)[count++] = read_constant(&module, at);
    }
    free(module.ids);
    for (gtally_stage_constant *one = *constants; one && one < *constants + count; one++) {
        for (uint32_t i = 0; i < stage->constant_count; i++) {
            if (stage->constants[i].id == one->value.id) {
                one->value.bits = stage->constants[i].bits & mask_of(one->value.bytes);
                one->is_default = false;
            }
        }
    }
    if (count)
        qsort(*constants, count, sizeof **constants, compare_constants);
    return count;
}

const char *gtally_constant_text(const gtally_stage_constant *constant, gtally_arena *arena)
{
    const uint64_t bits = constant->value.bits, mask = mask_of(constant->value.bytes);
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } real = {bits};
    if (constant->type == GTALLY_CONSTANT_BOOL)
        return bits ? "true" : "false";
    if (constant->type == GTALLY_CONSTANT_INT && bits > mask / 2)
        return gtally_arena_format(arena, "-%" PRIu64, mask - bits + 1);
    if (constant->type != GTALLY_CONSTANT_FLOAT)
        return gtally_arena_format(arena, "%" PRIu64, bits);
    if (constant->value.bytes < sizeof(float))
        return gtally_arena_format(arena, "0x%" PRIx64, bits);
    return constant->value.bytes == sizeof(float)
               ? gtally_arena_format(arena, "%.7g", (double)real.narrow)
               : gtally_arena_format(arena, "%.15g", real.wide);
}

static bool parse_integer(const char *text, bool is_signed, gtally_specialization *value)
{
    const bool is_negative = *text == '-', is_hexadecimal = strncasecmp(text, "0x", 2) == 0;
    const char *digits = text + is_negative;
    char *end = NULL;
    errno = 0;
    const uint64_t size = strtoull(digits, &end, is_hexadecimal ? 16 : 10),
                   mask = mask_of(value->bytes);
    value->bits = (is_negative ? -size : size) & mask;
    return *digits >= '0' && *digits <= '9' && !*end && !errno && (is_signed || !is_negative) &&
           size <= (is_signed && !is_hexadecimal ? mask / 2 + is_negative : mask);
}

static bool parse_float(const char *text, gtally_specialization *value)
{
    char *end = NULL;
    const double wide = strtod(text, &end);
    const float narrow = (float)wide;
    const bool is_wide = value->bytes == sizeof wide;
    value->bits = 0;
    memcpy(&value->bits, is_wide ? (const void *)&wide : &narrow,
           is_wide ? sizeof wide : sizeof narrow);
    return end > text && !*end && isfinite(is_wide ? wide : (double)narrow);
}

/* Gives NULL, or else what the text should have been. */
static const char *parse_value(const char *text, gtally_stage_constant *constant)
{
    gtally_specialization *value = &constant->value;
    switch (constant->type) {
    case GTALLY_CONSTANT_BOOL:
        value->bits = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return value->bits || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0
                   ? NULL
                   : "true or false";
    case GTALLY_CONSTANT_UINT:
        return parse_integer(text, false, value) ? NULL : "a whole number from 0 that fits in them";
    case GTALLY_CONSTANT_INT:
        return parse_integer(text, true, value) ? NULL : "a whole number that fits in them";
    default:
        if (value->bytes >= sizeof(float))
            return parse_float(text, value) ? NULL : "a number such as 0.5";
        return strncasecmp(text, "0x", 2) == 0 && parse_integer(text, false, value)
                   ? NULL
                   : "the bits of the float, such as 0x3c00";
    }
}

static bool is_for(const char *setting, const gtally_stage_constant *constant)
{
    const size_t length = strcspn(setting, "=");
    if (length && strspn(setting, "0123456789") == length)
        return strtoull(setting, NULL, 10) == constant->value.id;
    return length && strlen(constant->name) == length &&
           memcmp(setting, constant->name, length) == 0;
}

gtally_status gtally_specialize(gtally_pipeline_stage *stage, const char *const *settings,
                                size_t count, bool *is_used, gtally_arena *arena,
                                gtally_error *error)
{
    gtally_stage_constant *all = NULL;
    const uint32_t total = gtally_list_constants(stage, arena, &all);
    gtally_specialization *values = GTALLY_ARENA_NEW(arena, gtally_specialization, total);
    if (arena->failed)
        return GTALLY_FAIL_MEMORY(error);
    uint32_t kept = 0;
    /* Several constants may have one id, which Vulkan takes once. */
    for (uint32_t first = 0, end = 0; first < total; first = end) {
        while (end < total && all[end].value.id == all[first].value.id)
            end++;
        gtally_stage_constant chosen = all[first];
        for (size_t i = 0; i < count * (end - first); i++) {
            const char *setting = settings[i / (end - first)], *value = strchr(setting, '=');
            if (!value || !is_for(setting, &all[first + i % (end - first)]))
                continue;
            chosen = all[first + i % (end - first)];
            const char *wanted = parse_value(value + 1, &chosen);
            if (wanted)
                return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                                   "%s: that constant has %u bits; give %s", setting,
                                   chosen.value.bytes * 8, wanted);
            chosen.is_default = false;
            is_used[i / (end - first)] = true;
        }
        if (!chosen.is_default)
            values[kept++] = chosen.value;
    }
    stage->constants = values;
    stage->constant_count = kept;
    return GTALLY_OK;
}
