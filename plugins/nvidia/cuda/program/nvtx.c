/* The functions that NVTX calls in place of its empty ones. Each library that uses NVTX has a copy
 * of it, and asks for them anew. */
#include "cuda/program/labels.h"
#include "cuda/program/tracer.h"

#include <wchar.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

enum { TEXT_BYTES = 1024 };

/* The handle of a domain or of a registered string is its text, which is kept once and for good. */
typedef struct nvtx_handle {
    UT_hash_handle hh;
    char text[];
} nvtx_handle;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void hold_across_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static const char *keep(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_across_forks);
    static nvtx_handle *texts;
    text = text ? text : "";
    const size_t length = strlen(text);
    nvtx_handle *kept;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, texts, text, length, kept);
    if (!kept && (kept = calloc(1, sizeof *kept + length + 1))) {
        memcpy(kept->text, text, length);
        HASH_ADD_KEYPTR(hh, texts, kept->text, length, kept);
    }
    pthread_mutex_unlock(&lock);
    return kept ? kept->text : NULL;
}

/* The C library's conversion goes by the program's locale, which is seldom UTF-8. */
static const char *to_utf8(const wchar_t *wide, char text[TEXT_BYTES])
{
    char *end = text;
    for (; wide && *wide && end < text + TEXT_BYTES - 4; wide++) {
        const uint32_t code = (uint32_t)*wide;
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *end++ = (char)(more ? 0xff80U >> more | code >> 6 * more : code);
        while (more--)
            *end++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    *end = '\0';
    return text;
}

#define WIDE(wide) to_utf8((wide), (char[TEXT_BYTES]){0})

static const char *message_of(const nvtxEventAttributes_t *attributes, char text[TEXT_BYTES])
{
    switch (attributes ? attributes->messageType : 0) {
    case NVTX_MESSAGE_TYPE_ASCII:
    case NVTX_MESSAGE_TYPE_REGISTERED:
        return attributes->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE:
        return to_utf8(attributes->message.unicode, text);
    default:
        return NULL;
    }
}

/* Pushes and pops give what they do with no tool. */
static int push_in_domain(const void *domain, const nvtxEventAttributes_t *attributes)
{
    char text[TEXT_BYTES];
    labels_push(domain, message_of(attributes, text));
    return NVTX_NO_PUSH_POP_TRACKING;
}

static int push(const nvtxEventAttributes_t *attributes)
{
    return push_in_domain(NULL, attributes);
}

static int push_text(const char *text)
{
    labels_push(NULL, text);
    return NVTX_NO_PUSH_POP_TRACKING;
}

static int push_wide(const wchar_t *text)
{
    return push_text(WIDE(text));
}

static int pop_in_domain(const void *domain)
{
    labels_pop(domain);
    return NVTX_NO_PUSH_POP_TRACKING;
}

static int pop(void)
{
    return pop_in_domain(NULL);
}

static uint64_t start(const nvtxEventAttributes_t *attributes)
{
    char text[TEXT_BYTES];
    return labels_start(message_of(attributes, text));
}

static uint64_t start_in_domain(const void *domain, const nvtxEventAttributes_t *attributes)
{
    (void)domain;
    return start(attributes);
}

static uint64_t start_wide(const wchar_t *text)
{
    return labels_start(WIDE(text));
}

static void end_in_domain(const void *domain, uint64_t id)
{
    (void)domain;
    labels_end(id);
}

static void mark(const nvtxEventAttributes_t *attributes)
{
    char text[TEXT_BYTES];
    labels_mark(message_of(attributes, text));
}

static void mark_in_domain(const void *domain, const nvtxEventAttributes_t *attributes)
{
    (void)domain;
    mark(attributes);
}

static void mark_wide(const wchar_t *text)
{
    labels_mark(WIDE(text));
}

static const char *keep_wide(const wchar_t *text)
{
    return keep(WIDE(text));
}

static const char *register_text(const void *domain, const char *text)
{
    (void)domain;
    return keep(text);
}

static const char *register_wide(const void *domain, const wchar_t *text)
{
    return register_text(domain, WIDE(text));
}

#define HOOK(module, name, function) \
    { \
        NVTX_CB_MODULE_##module, NVTX_CBID_##module##_##name, (NvtxFunctionPointer)(function) \
    }

static const struct {
    unsigned module;
    unsigned id;
    NvtxFunctionPointer function;
} hooks[] = {
    HOOK(CORE, MarkEx, mark),
    HOOK(CORE, MarkA, labels_mark),
    HOOK(CORE, MarkW, mark_wide),
    HOOK(CORE, RangeStartEx, start),
    HOOK(CORE, RangeStartA, labels_start),
    HOOK(CORE, RangeStartW, start_wide),
    HOOK(CORE, RangeEnd, labels_end),
    HOOK(CORE, RangePushEx, push),
    HOOK(CORE, RangePushA, push_text),
    HOOK(CORE, RangePushW, push_wide),
    HOOK(CORE, RangePop, pop),
    HOOK(CORE2, DomainMarkEx, mark_in_domain),
    HOOK(CORE2, DomainRangeStartEx, start_in_domain),
    HOOK(CORE2, DomainRangeEnd, end_in_domain),
    HOOK(CORE2, DomainRangePushEx, push_in_domain),
    HOOK(CORE2, DomainRangePop, pop_in_domain),
    HOOK(CORE2, DomainRegisterStringA, register_text),
    HOOK(CORE2, DomainRegisterStringW, register_wide),
    HOOK(CORE2, DomainCreateA, keep),
    HOOK(CORE2, DomainCreateW, keep_wide),
};

/* NVTX calls it at its first use, when NVTX_INJECTION64_PATH names this file. 0 refuses. */
GTALLY_EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table);
int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table)
{
    const NvtxExportTableCallbacks *callbacks = get_export_table(NVTX_ETID_CALLBACKS);
    if (!callbacks || !gtally_event_sink_find())
        return 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(hooks); i++) {
        NvtxFunctionPointer **table;
        unsigned last_id;
        if (callbacks->GetModuleFunctionTable(hooks[i].module, &table, &last_id) &&
            hooks[i].id <= last_id && table[hooks[i].id])
            *table[hooks[i].id] = hooks[i].function;
    }
    return 1;
}
