/*  expr  = term { ("+" | "-") term }
 *  term  = unary { ("*" | "/") unary }
 *  unary = [ "-" | "+" ] atom
 *  atom  = number | name [ "[" range { "," range } "]" ] | function "(" expr { "," expr } ")"
 *        | "(" expr ")"
 *  range = integer [ ".." integer ] */
#include "core/context/checks.h"
#include "core/formula/formula.h"
#include "util/array.h"
#include "util/error.h"
#include "util/names.h"
#include "util/quantity.h"
#include "util/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    gtally_term_kind kind;
    uint32_t operand_count; /* 0: any number */
} functions[] = {
    {"sum", GTALLY_TERM_SUM, 0},
    {"max", GTALLY_TERM_MAX, 0},
    {"min", GTALLY_TERM_MIN, 0},
    {"avg", GTALLY_TERM_AVG, 0},
    {"abs", GTALLY_TERM_ABS, 1},
    {"sqrt", GTALLY_TERM_SQRT, 1},
    {"ifnotzero", GTALLY_TERM_IF_NOT_ZERO, 3},
};

typedef struct parser {
    const char *at;
    unsigned depth;
    gtally_arena *arena;
    GTALLY_ARRAY(gtally_term) terms;
    GTALLY_ARRAY(gtally_instance_range) ranges;
    gtally_status status;
    gtally_error *error;
} parser;

/* Every step gives false once the parse has failed. */
#define REFUSE(in, ...) \
    ((in)->status = GTALLY_FAIL((in)->error, GTALLY_ERROR_INPUT, __VA_ARGS__), false)

static bool run_out_of_memory(parser *in)
{
    in->status = GTALLY_FAIL_MEMORY(in->error);
    return false;
}

static bool refuse_here(parser *in, const char *expected)
{
    if (!*in->at)
        return REFUSE(in, "expected %s at the end of the formula", expected);
    int shown = (int)strnlen(in->at, 24);
    while (gtally_utf8_continues(in->at[shown])) /* never cut a character in two */
        shown++;
    return REFUSE(in, "expected %s at '%.*s%s'%s", expected, shown, in->at,
                  in->at[shown] ? "..." : "",
                  *in->at & 0x80 ? "; a formula is written in ASCII" : "");
}

static char peek(parser *in)
{
    while (*in->at == ' ' || (*in->at >= '\t' && *in->at <= '\r'))
        in->at++;
    return *in->at;
}

static bool take(parser *in, char symbol)
{
    if (peek(in) != symbol)
        return false;
    in->at++;
    return true;
}

static bool emit(parser *in, gtally_term term)
{
    return GTALLY_APPEND(&in->terms, term) || run_out_of_memory(in);
}

static bool emit_operator(parser *in, gtally_term_kind kind, uint32_t operand_count)
{
    return emit(in, (gtally_term){.kind = kind, .operand_count = operand_count});
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_letter(char letter)
{
    return letter == '_' || (gtally_fold_case(letter) >= 'a' && gtally_fold_case(letter) <= 'z');
}

size_t gtally_formula_name_length(const char *text)
{
    size_t length = is_letter(text[0]);
    while (length && (is_letter(text[length]) || is_digit(text[length]) || text[length] == '.'))
        length++;
    return length;
}

static bool parse_number(parser *in)
{
    const char *end = NULL;
    const double number = gtally_read_number(in->at, &end);
    if (!isfinite(number))
        return refuse_here(in, "a number below 1e308");
    in->at = end;
    return emit(in, (gtally_term){.kind = GTALLY_TERM_NUMBER, .number = number});
}

static bool parse_instance(parser *in, uint32_t *instance)
{
    char *end = NULL;
    const unsigned long number = is_digit(peek(in)) ? strtoul(in->at, &end, 10) : 0;
    if (!end || number >= GTALLY_MAX_INSTANCES)
        return refuse_here(in, "an instance from 0 to 4095");
    in->at = end;
    *instance = (uint32_t)number;
    return true;
}

static bool parse_ranges(parser *in, gtally_term *term)
{
    in->ranges.count = 0;
    uint32_t total = 0;
    do {
        uint32_t first = 0;
        if (!parse_instance(in, &first))
            return false;
        uint32_t last = first;
        if (peek(in) == '.' && in->at[1] == '.') {
            in->at += 2;
            if (!parse_instance(in, &last))
                return false;
        }
        if (last < first)
            return REFUSE(in, "the range %u..%u runs backwards", first, last);
        if ((total += last - first + 1) > GTALLY_MAX_INSTANCES)
            return REFUSE(in, "%s lists more than %d instances", term->name, GTALLY_MAX_INSTANCES);
        if (!GTALLY_APPEND(&in->ranges, (gtally_instance_range){first, last - first + 1}))
            return run_out_of_memory(in);
    } while (take(in, ','));
    if (!take(in, ']'))
        return refuse_here(in, "'..', ',' or ']'");
    term->range_count = (uint32_t)in->ranges.count;
    term->ranges =
        gtally_arena_copy(in->arena, in->ranges.items, in->ranges.count, sizeof *term->ranges);
    return term->ranges || run_out_of_memory(in);
}

static bool parse_expression(parser *in);

static bool parse_call(parser *in, const char *name)
{
    size_t index = 0;
    while (index < GTALLY_COUNT_OF(functions) && !gtally_same_name(name, functions[index].name))
        index++;
    if (index == GTALLY_COUNT_OF(functions)) {
        gtally_suggestion suggestion = {.wanted = name};
        gtally_error known = {""};
        for (size_t i = 0; i < GTALLY_COUNT_OF(functions); i++) {
            gtally_suggestion_offer(&suggestion, functions[i].name);
            gtally_error_format(&known, "%s%s%s", known.message, i ? ", " : "", functions[i].name);
        }
        return REFUSE(in, "unknown function '%s'%s; the functions are %s", name, suggestion.text,
                      known.message);
    }
    uint32_t count = 0;
    do {
        if (!parse_expression(in))
            return false;
        count++;
    } while (take(in, ','));
    if (!take(in, ')'))
        return refuse_here(in, "an operator, ',' or ')'");
    const uint32_t wanted = functions[index].operand_count;
    if (wanted && count != wanted)
        return REFUSE(in, "%s takes %u argument%s, not %u", name, wanted, wanted == 1 ? "" : "s",
                      count);
    return emit_operator(in, functions[index].kind, count);
}

static bool parse_atom(parser *in)
{
    if (take(in, '('))
        return parse_expression(in) && (take(in, ')') || refuse_here(in, "an operator or ')'"));
    if (is_digit(in->at[0]) || (in->at[0] == '.' && is_digit(in->at[1])))
        return parse_number(in);
    const size_t length = gtally_formula_name_length(in->at);
    if (length == 0)
        return refuse_here(in, "a number, a name or '('");
    if (length > 2 * GTALLY_LONGEST_NAME + 1) /* a block, a dot and an event */
        return refuse_here(in, "a shorter name");
    gtally_term term = {.kind = GTALLY_TERM_NAME,
                        .name = gtally_arena_slice(in->arena, in->at, length)};
    if (!term.name)
        return run_out_of_memory(in);
    in->at += length;
    if (take(in, '('))
        return parse_call(in, term.name);
    return (!take(in, '[') || parse_ranges(in, &term)) && emit(in, term);
}

static bool parse_unary(parser *in)
{
    if (take(in, '-'))
        return parse_atom(in) && emit_operator(in, GTALLY_TERM_NEGATE, 1);
    take(in, '+');
    return parse_atom(in);
}

static bool parse_product(parser *in)
{
    bool is_good = parse_unary(in);
    while (is_good && (peek(in) == '*' || peek(in) == '/')) {
        const gtally_term_kind kind = *in->at++ == '*' ? GTALLY_TERM_MULTIPLY : GTALLY_TERM_DIVIDE;
        is_good = parse_unary(in) && emit_operator(in, kind, 2);
    }
    return is_good;
}

static bool parse_expression(parser *in)
{
    if (in->depth++ > GTALLY_MAX_FORMULA_DEPTH)
        return REFUSE(in, "the formula is nested too deeply: the limit is %d levels of brackets",
                      GTALLY_MAX_FORMULA_DEPTH);
    bool is_good = parse_product(in);
    while (is_good && (peek(in) == '+' || peek(in) == '-')) {
        const gtally_term_kind kind = *in->at++ == '+' ? GTALLY_TERM_ADD : GTALLY_TERM_SUBTRACT;
        is_good = parse_product(in) && emit_operator(in, kind, 2);
    }
    in->depth--;
    return is_good;
}

gtally_status gtally_formula_parse(const char *text, gtally_arena *arena, gtally_formula *formula,
                                   gtally_error *error)
{
    parser in = {.at = text, .arena = arena, .error = error};
    *formula = (gtally_formula){0};
    if (parse_expression(&in) && peek(&in))
        refuse_here(&in, *in.at == ',' && is_digit(in.at[1]) ? "an operator, or '.' for decimals,"
                                                             : "one of + - * /");
    if (in.status == GTALLY_OK) {
        formula->terms =
            gtally_arena_copy(arena, in.terms.items, in.terms.count, sizeof(gtally_term));
        formula->term_count = formula->terms ? (uint32_t)in.terms.count : 0;
        if (!formula->terms)
            run_out_of_memory(&in);
    }
    free(in.terms.items);
    free(in.ranges.items);
    return in.status;
}
