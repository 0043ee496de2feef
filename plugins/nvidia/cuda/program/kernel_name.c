#include "cuda/program/kernel_name.h"

#include <ctype.h>
#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's own name. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *bytes, int *status);

/* Kernels that only run what their template arguments name: PyTorch's, CUTLASS's and CUB's. */
static const char launchers[] = "@(*elementwise_kernel*|reduce_kernel|multi_tensor_apply_kernel|"
                                "Kernel|Kernel2|device_kernel|kernel|_kernel_agent|static_kernel)";

/* Words that say nothing of what a kernel does. */
static const char plumbing[] =
    "@(anonymous|namespace|operator|lambda|const|void|auto|[aA]rray|tuple|integral_constant|"
    "gpu_*kernel*|launch_*|TensorIterator*|*OffsetCalculator|?(A|B)UnaryFunctor|BinaryFunctor|"
    "ReduceOp|func_wrapper_t|TensorList*Metadata|@(Load|Store)With*Cast|Scalar|Tensor|TensorBase|"
    "volatile|?)";

static const char types[] =
    "@(bool|char|short|int|long|signed|unsigned|float|double|complex|__half|__nv_bfloat16|"
    "__nv_fp[0-9]*|Half|BFloat16|Float8_*|half_t|bfloat16_t)";

typedef struct span {
    const char *start, *end;
} span;

/* The kinds of word in a signature, from the most telling. */
typedef enum word_kind { WORD_NAME, WORD_TYPE, WORD_NUMBER, WORD_SCOPE, WORD_PLUMBING } word_kind;

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$';
}

/* The demangler refuses symbols of over 1,024 bytes, as many of CUTLASS's are. Their names can
 * still be read, since each follows its length: "_ZN1a1bI1cEEv" gives "a::b<c>()". */
static char *read_names(const char *symbol)
{
    char *text = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&text, &bytes);
    if (!stream)
        return NULL;
    const char *separator = "";
    bool is_in_arguments = false;
    for (const char *at = symbol + 2; *at; at++) {
        char *end;
        const bool is_literal =
            at[0] == 'L' && islower((unsigned char)at[1]) && isdigit((unsigned char)at[2]);
        const size_t number = strtoul(is_literal ? at + 2 : at, &end, 10);
        if (*at == 'I' && *separator && !is_in_arguments) {
            is_in_arguments = true;
            separator = "<";
        } else if ((*at == 'S' || *at == 'T') && !islower((unsigned char)at[1])) {
            at += strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        } else if (is_literal || (isdigit((unsigned char)*at) && strnlen(end, number) == number)) {
            fputs(separator, stream);
            if (is_literal)
                fprintf(stream, "%zu", number);
            else
                fwrite(end, 1, number, stream);
            at = end + (is_literal ? 0 : number) - 1;
            separator =
                is_in_arguments && (is_literal || !isdigit((unsigned char)at[1])) ? ", " : "::";
        }
    }
    fputs(!*separator ? symbol : strcmp(separator, ", ") == 0 ? ">()" : "()", stream);
    fclose(stream);
    return text;
}

static char *make_signature(const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return strdup(symbol);
    char *signature = __cxa_demangle(symbol, NULL, NULL, &(int){0});
    return signature ? signature : read_names(symbol);
}

/* The bracketed text that ends `text`, which is cut short before it. Empty if there is none. */
static span take_last_brackets(span *text, char open, char close)
{
    const span none = {text->end, text->end};
    if (text->end == text->start || text->end[-1] != close)
        return none;
    int depth = 0;
    int parentheses = 0; /* within them, '>' may be an operator */
    for (const char *at = text->end; at-- > text->start;) {
        if (open != '(')
            parentheses += (*at == ')') - (*at == '(');
        depth += parentheses ? 0 : (*at == close) - (*at == open);
        if (depth == 0) {
            text->end = at;
            return (span){at, none.end};
        }
    }
    return none;
}

static word_kind classify(const char *word, const char *after)
{
    if (isdigit((unsigned char)*word) || strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        return WORD_NUMBER;
    if (fnmatch(plumbing, word, FNM_EXTMATCH) == 0)
        return WORD_PLUMBING;
    /* As in PyTorch's array<char*, 3> of operands. */
    if (strcmp(word, "char") == 0 && *after == '*')
        return WORD_PLUMBING;
    if (strncmp(after, "::", 2) == 0)
        return WORD_SCOPE;
    return fnmatch(types, word, FNM_EXTMATCH) == 0 ? WORD_TYPE : WORD_NAME;
}

/* The next word of that kind, which the caller frees. A lambda's number is none. */
static char *take_word(span *text, word_kind kind)
{
    while (text->start < text->end) {
        const char *start = text->start++;
        while (text->start < text->end && is_word_letter(*text->start) &&
               (is_word_letter(*start) || *start == '#'))
            text->start++;
        char *word = is_word_letter(*start) ? strndup(start, (size_t)(text->start - start)) : NULL;
        if (word && classify(word, text->start) == kind)
            return word;
        free(word);
    }
    return NULL;
}

/* Takes `word`, which may be NULL. */
static void add_qualifier(kernel_name *name, char *word)
{
    size_t count = 0;
    while (word && name->qualifiers[count] && strcmp(name->qualifiers[count], word) != 0)
        count++;
    if (word && *word && count < MOST_QUALIFIERS && !name->qualifiers[count])
        name->qualifiers[count] = word;
    else
        free(word);
}

static void add_words(kernel_name *name, span text, word_kind kind, size_t most)
{
    for (char *word; most-- && (word = take_word(&text, kind));)
        add_qualifier(name, word);
}

/* Numbers tell kernels apart by their order too, so they make one qualifier. */
static void add_numbers(kernel_name *name, span text)
{
    char *numbers = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&numbers, &bytes);
    if (!stream)
        return;
    const char *separator = "";
    for (char *word; (word = take_word(&text, WORD_NUMBER)); free(word), separator = ",")
        fprintf(stream, "%s%.*s", separator,
                (int)(isdigit((unsigned char)*word) ? strcspn(word, "ul") : strlen(word)), word);
    fclose(stream);
    add_qualifier(name, numbers);
}

/* A launcher's name is followed by what it runs. */
static char *make_stem(span function, span *arguments)
{
    char *stem = strndup(function.start, (size_t)(function.end - function.start));
    span rest = *arguments;
    char *work =
        stem && fnmatch(launchers, stem, FNM_EXTMATCH) == 0 ? take_word(&rest, WORD_NAME) : NULL;
    char *whole;
    if (work && asprintf(&whole, "%s<%s>", stem, work) >= 0) {
        free(stem);
        stem = whole;
    }
    free(work);
    return stem;
}

bool kernel_name_make(const char *symbol, kernel_name *name)
{
    *name = (kernel_name){.signature = make_signature(symbol)};
    if (!name->signature)
        return false;
    const span whole = {name->signature, strchr(name->signature, '\0')};
    span scope = whole;
    const span parameters = take_last_brackets(&scope, '(', ')');
    span arguments = take_last_brackets(&scope, '<', '>');
    span function = {scope.end, scope.end};
    while (function.start > scope.start && is_word_letter(function.start[-1]))
        function.start--;
    if (parameters.start == parameters.end || function.start == function.end)
        function = whole;
    scope.end = function.start;

    name->stem = make_stem(function, &arguments);
    add_words(name, arguments, WORD_NAME, MOST_QUALIFIERS / 2);
    add_words(name, arguments, WORD_TYPE, MOST_QUALIFIERS / 4);
    add_numbers(name, arguments);
    add_words(name, scope, WORD_SCOPE, MOST_QUALIFIERS);
    add_words(name, parameters, WORD_TYPE, MOST_QUALIFIERS);
    add_words(name, parameters, WORD_NAME, MOST_QUALIFIERS);
    if (!name->stem)
        kernel_name_release(name);
    return name->stem;
}

void kernel_name_release(kernel_name *name)
{
    for (size_t i = 0; name->qualifiers[i]; i++)
        free((char *)name->qualifiers[i]);
    free(name->stem);
    free(name->signature);
    *name = (kernel_name){0};
}
