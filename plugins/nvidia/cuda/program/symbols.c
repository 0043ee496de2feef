#include "cuda/program/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct patch {
    uintptr_t address;
    uintptr_t value;
} patch;

/* What the loader left the address's page as; 0 if it is not this object's. */
static int protection_of(const struct dl_phdr_info *object, uintptr_t address)
{
    const uintptr_t page_bytes = (uintptr_t)getpagesize();
    int protection = 0;
    for (const ElfW(Phdr) *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum;
         each++) {
        const uintptr_t start = object->dlpi_addr + each->p_vaddr;
        const uintptr_t end = start + each->p_memsz;
        if (each->p_type == PT_GNU_RELRO && address >= start - start % page_bytes &&
            address < end - end % page_bytes)
            return PROT_READ;
        if (each->p_type == PT_LOAD && address >= start && address < end)
            protection = PROT_READ | (each->p_flags & PF_W ? PROT_WRITE : 0) |
                         (each->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

/* For dl_iterate_phdr. True if the address is this object's. */
static int apply(struct dl_phdr_info *object, size_t bytes, void *opaque)
{
    (void)bytes;
    const patch *change = opaque;
    const int protection = protection_of(object, change->address);
    void *page = (void *)(change->address - change->address % (uintptr_t)getpagesize());
    if (protection && mprotect(page, 1, protection | PROT_WRITE) == 0) {
        *(_Atomic uintptr_t *)change->address = change->value;
        mprotect(page, 1, protection);
    }
    return protection != 0;
}

void symbols_hook_exports(void *library, const symbol_hook *hooks, size_t count)
{
    for (const symbol_hook *each = hooks; each < hooks + count; each++) {
        Dl_info found;
        const ElfW(Sym) *symbol = NULL;
        *each->real = dlsym(library, each->name);
        if (!*each->real || !dladdr1(*each->real, &found, (void **)&symbol, RTLD_DL_SYMENT) ||
            !symbol || strcmp(found.dli_sname, each->name) != 0)
            continue;
        const uintptr_t distance = (uintptr_t)each->hook - (uintptr_t)*each->real;
        dl_iterate_phdr(apply, &(patch){(uintptr_t)&symbol->st_value, symbol->st_value + distance});
    }
}

typedef struct hook_list {
    const symbol_hook *items;
    size_t count;
} hook_list;

static void hook_relocations(struct dl_phdr_info *object, const ElfW(Rela) * relocations,
                             size_t first, size_t bytes, const hook_list *hooks)
{
    for (size_t i = first; relocations && i < bytes / sizeof *relocations; i++) {
        const uintptr_t slot = object->dlpi_addr + relocations[i].r_offset;
        for (size_t h = 0; slot % sizeof(void *) == 0 && h < hooks->count; h++)
            if (*hooks->items[h].real && *(void **)slot == *hooks->items[h].real)
                apply(object, 0, &(patch){slot, (uintptr_t)hooks->items[h].hook});
    }
}

static int hook_object(struct dl_phdr_info *object, size_t bytes, void *opaque)
{
    (void)bytes;
    const hook_list *hooks = opaque;
    /* The library's calls to itself stay as they are. */
    if (protection_of(object, (uintptr_t)*hooks->items[0].real))
        return 0;
    uintptr_t tags[DT_NUM] = {0};
    size_t relative_count = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_DYNAMIC || !(segment->p_flags & PF_W))
            continue;
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + segment->p_vaddr);
             entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag < DT_NUM)
                tags[entry->d_tag] = entry->d_un.d_val;
            else if (entry->d_tag == DT_RELACOUNT)
                relative_count = entry->d_un.d_val;
        }
    }
    if (tags[DT_PLTREL] == DT_RELA)
        hook_relocations(object, (const void *)tags[DT_JMPREL], 0, tags[DT_PLTRELSZ], hooks);
    hook_relocations(object, (const void *)tags[DT_RELA], relative_count, tags[DT_RELASZ], hooks);
    return 0;
}

void symbols_hook_imports(const symbol_hook *hooks, size_t count)
{
    dl_iterate_phdr(hook_object, &(hook_list){hooks, count});
}
