#include "in_program/imports.h"

#include "util/array.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

static void fill_slot(const loaded_object *object, uintptr_t slot, gtally_any_function hook)
{
    _Atomic gtally_any_function *entry = (_Atomic gtally_any_function *)slot;
    void *page = (void *)page_of(slot);
    const bool is_protected = slot >= object->read_only_start && slot < object->read_only_end;
    if (*entry == hook || (is_protected && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0))
        return;
    *entry = hook;
    if (is_protected)
        mprotect(page, 1, PROT_READ);
}

static void redirect(const loaded_object *object, int table_tag, int bytes_tag,
                     const gtally_import_hook *hooks)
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
        for (const gtally_import_hook *each = hooks; each->name; each++) {
            if (strcmp(names + symbol->st_name, each->name) == 0)
                fill_slot(object, object->base + table[i].r_offset, each->hook);
        }
    }
}

/* Opening it waits for a thread that is still relocating it, and keeps it from being unloaded. */
static void redirect_object(const loaded_object *object, const gtally_import_hook *hooks)
{
    static pthread_mutex_t protection_lock = PTHREAD_MUTEX_INITIALIZER;
    void *handle = dlopen(*object->name ? object->name : NULL, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map = NULL;
    if (!handle)
        return;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_ld == object->dynamic) {
        pthread_mutex_lock(&protection_lock);
        redirect(object, DT_JMPREL, DT_PLTRELSZ, hooks);
        redirect(object, RELOCATIONS, RELOCATION_BYTES, hooks);
        pthread_mutex_unlock(&protection_lock);
    }
    dlclose(handle);
}

void gtally_imports_hook(const char *pattern, const gtally_import_hook *hooks)
{
    object_list objects = {0};
    dl_iterate_phdr(list_object, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        if (fnmatch(pattern, objects.items[i].name, 0) == 0)
            redirect_object(&objects.items[i], hooks);
        free(objects.items[i].name);
    }
    free(objects.items);
}
