#include "vulkan/layer_common/sudden_exits.h"

#include "util/array.h"

#include <alloca.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void (*_Atomic saver)(void);
static _Atomic pid_t owner;

/* The child of a vfork has the owner's memory, and must leave it alone. */
static void save_results(void)
{
    if (getpid() == owner)
        saver();
}

#define HOOK(type, name, parameters, ...) \
    static type hook_##name parameters \
    { \
        save_results(); \
        return name(__VA_ARGS__); \
    }

typedef char *const *words;

HOOK(int, daemon, (int keeps_folder, int keeps_streams), keeps_folder, keeps_streams)
HOOK(int, execv, (const char *path, words arguments), path, arguments)
HOOK(int, execvp, (const char *name, words arguments), name, arguments)
HOOK(int, execve, (const char *path, words arguments, words variables), path, arguments, variables)
HOOK(int, execvpe, (const char *name, words arguments, words variables), name, arguments, variables)
HOOK(int, fexecve, (int file, words arguments, words variables), file, arguments, variables)
HOOK(int, execveat, (int folder, const char *path, words arguments, words variables, int flags),
     folder, path, arguments, variables, flags)

static void hook_exit(int status)
{
    save_results();
    _exit(status);
}

static void hook_quick_exit(int status)
{
    save_results();
    quick_exit(status);
}

/* The list is on the stack, since these calls are allowed where malloc is not. */
static int exec_list(int (*exec)(const char *, words, words), bool has_variables, const char *file,
                     const char *first, va_list rest)
{
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *word = first; word; word = va_arg(counted, const char *))
        count++;
    va_end(counted);
    char **arguments = alloca((count + 1) * sizeof *arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    return exec(file, arguments, has_variables ? va_arg(rest, words) : environ);
}

#define LIST_HOOK(name, exec, has_variables) \
    static int hook_##name(const char *file, const char *first, ...) \
    { \
        va_list rest; \
        va_start(rest, first); \
        const int result = exec_list(exec, has_variables, file, first, rest); \
        va_end(rest); \
        return result; \
    }

LIST_HOOK(execl, hook_execve, false)
LIST_HOOK(execlp, hook_execvpe, false)
LIST_HOOK(execle, hook_execve, true)

typedef void (*function)(void);

static const struct {
    const char *name;
    function hook;
} hooks[] = {
    {"_exit", (function)hook_exit},
    {"_Exit", (function)hook_exit},
    {"quick_exit", (function)hook_quick_exit},
    {"daemon", (function)hook_daemon},
    {"execl", (function)hook_execl},
    {"execle", (function)hook_execle},
    {"execlp", (function)hook_execlp},
    {"execv", (function)hook_execv},
    {"execve", (function)hook_execve},
    {"execveat", (function)hook_execveat},
    {"execvp", (function)hook_execvp},
    {"execvpe", (function)hook_execvpe},
    {"fexecve", (function)hook_fexecve},
};

/* The relocations that fill an offset table with a function's address. */
#if defined __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#elif defined __i386__
enum { CALL_SLOT = R_386_JMP_SLOT, ADDRESS_SLOT = R_386_GLOB_DAT };
#elif defined __aarch64__
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#else
enum { CALL_SLOT = -1, ADDRESS_SLOT = -1 };
#endif

#if __ELF_NATIVE_CLASS == 64
typedef Elf64_Rela relocation;
enum { RELOCATIONS = DT_RELA, RELOCATION_BYTES = DT_RELASZ };
#else
typedef Elf32_Rel relocation;
enum { RELOCATIONS = DT_REL, RELOCATION_BYTES = DT_RELSZ };
#endif
#define NATIVE(name) _ElfW(ELF, __ELF_NATIVE_CLASS, name)

typedef struct loaded_object {
    char *name;
    uintptr_t base;
    const ElfW(Dyn) * dynamic;
    uintptr_t read_only_start, read_only_end; /* the pages that the loader has protected */
} loaded_object;

typedef GTALLY_ARRAY(loaded_object) object_list;

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

/* The hooks reach the real functions through our layers' own tables. */
static int list_object(struct dl_phdr_info *info, size_t bytes, void *list)
{
    (void)bytes;
    loaded_object found = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        const uintptr_t start = found.base + segment->p_vaddr;
        /* Where it is writable, the loader has made its addresses absolute. */
        if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W))
            found.dynamic = (const void *)start;
        if (segment->p_type == PT_GNU_RELRO) {
            found.read_only_start = page_of(start);
            found.read_only_end = page_of(start + segment->p_memsz);
        }
    }
    if (found.dynamic && !strstr(info->dlpi_name, "libVkLayer_gputally") &&
        (found.name = strdup(info->dlpi_name)) && !GTALLY_APPEND((object_list *)list, found))
        free(found.name);
    return 0;
}

static uintptr_t dynamic_entry(const loaded_object *object, int tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

static void fill_slot(const loaded_object *object, uintptr_t slot, function hook)
{
    _Atomic function *entry = (_Atomic function *)slot;
    void *page = (void *)page_of(slot);
    const bool is_protected = slot >= object->read_only_start && slot < object->read_only_end;
    if (*entry == hook || (is_protected && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0))
        return;
    *entry = hook;
    if (is_protected)
        mprotect(page, 1, PROT_READ);
}

static void redirect(const loaded_object *object, int table_tag, int bytes_tag)
{
    const ElfW(Sym) *symbols = (const void *)dynamic_entry(object, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(object, DT_STRTAB);
    const relocation *table = (const void *)dynamic_entry(object, table_tag);
    const size_t count = table ? dynamic_entry(object, bytes_tag) / sizeof *table : 0;
    for (size_t i = 0; symbols && names && i < count; i++) {
        const int type = (int)NATIVE(R_TYPE)(table[i].r_info);
        if (type != CALL_SLOT && type != ADDRESS_SLOT)
            continue;
        /* One with a value is defined here, or stands for the function in every object. */
        const ElfW(Sym) *symbol = &symbols[NATIVE(R_SYM)(table[i].r_info)];
        if (symbol->st_value || NATIVE(ST_TYPE)(symbol->st_info) != STT_FUNC)
            continue;
        for (size_t h = 0; h < GTALLY_COUNT_OF(hooks); h++) {
            if (strcmp(names + symbol->st_name, hooks[h].name) == 0)
                fill_slot(object, object->base + table[i].r_offset, hooks[h].hook);
        }
    }
}

/* Opening it waits for a thread that is still relocating it, and keeps it from being unloaded. */
static void redirect_object(const loaded_object *object)
{
    static pthread_mutex_t protection_lock = PTHREAD_MUTEX_INITIALIZER;
    void *handle = dlopen(*object->name ? object->name : NULL, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map = NULL;
    if (!handle)
        return;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_ld == object->dynamic) {
        pthread_mutex_lock(&protection_lock);
        redirect(object, DT_JMPREL, DT_PLTRELSZ);
        redirect(object, RELOCATIONS, RELOCATION_BYTES);
        pthread_mutex_unlock(&protection_lock);
    }
    dlclose(handle);
}

void gtally_before_sudden_exit(void (*save)(void))
{
    saver = save;
    owner = getpid();
    object_list objects = {0};
    dl_iterate_phdr(list_object, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        redirect_object(&objects.items[i]);
        free(objects.items[i].name);
    }
    free(objects.items);
}
