/* What a plugin's file exports and needs. It is loaded into other people's programs. */
#include "plugin_check/checker.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Gives the name that is at fault in one entry of a section, or NULL. */
typedef const char *entry_test(Elf *elf, const GElf_Shdr *section, Elf_Data *data, int index);

static const char *stray_export(Elf *elf, const GElf_Shdr *section, Elf_Data *data, int index)
{
    GElf_Sym symbol;
    if (!gelf_getsym(data, index, &symbol) || symbol.st_shndx == SHN_UNDEF ||
        symbol.st_shndx == SHN_ABS || GELF_ST_BIND(symbol.st_info) == STB_LOCAL ||
        GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE) /* the linker's own marks */
        return NULL;
    const char *name = elf_strptr(elf, section->sh_link, symbol.st_name);
    if (!name ||
        strcmp(name, "__odr_asan." GTALLY_PLUGIN_SYMBOL) == 0) /* AddressSanitizer's mark */
        return NULL;
    return strcmp(name, GTALLY_PLUGIN_SYMBOL) != 0 ? name : NULL;
}

/* Beside its entry, it has those of its API: functions, and none of ours. */
static const char *stray_export_of_api(Elf *elf, const GElf_Shdr *section, Elf_Data *data,
                                       int index)
{
    GElf_Sym symbol;
    const char *name = stray_export(elf, section, data, index);
    const bool is_entry_point = name && gelf_getsym(data, index, &symbol) &&
                                GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
                                GELF_ST_BIND(symbol.st_info) == STB_GLOBAL &&
                                strncmp(name, "gtally_", strlen("gtally_")) != 0;
    return is_entry_point ? NULL : name;
}

static const char *barred_library(Elf *elf, const GElf_Shdr *section, Elf_Data *data, int index)
{
    GElf_Dyn entry;
    if (!gelf_getdyn(data, index, &entry) || entry.d_tag != DT_NEEDED)
        return NULL;
    const char *name = elf_strptr(elf, section->sh_link, entry.d_un.d_val);
    return name && (strstr(name, "libvulkan.so") || strstr(name, "libgputally.so")) ? name : NULL;
}

static gtally_status search(const char *path, GElf_Word section_type, entry_test *test,
                            const char *verb, const char *remedy, gtally_error *detail)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return GTALLY_FAULT(detail, "it cannot be read: %s", strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    gtally_status status = GTALLY_CHECK_SKIPPED;
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        GElf_Shdr section;
        if (!gelf_getshdr(each, &section) || section.sh_type != section_type || !section.sh_entsize)
            continue;
        const char *name = NULL;
        for (size_t i = 0; !name && i < section.sh_size / section.sh_entsize; i++)
            name = test(elf, &section, elf_getdata(each, NULL), (int)i);
        status = name ? GTALLY_FAULT(detail, "it %s %s; %s", verb, name, remedy) : GTALLY_OK;
    }
    if (status == GTALLY_CHECK_SKIPPED)
        gtally_error_format(detail, "its section headers have been stripped");
    elf_end(elf);
    close(file);
    return status;
}

gtally_status gtally_test_exports(gtally_plugin_checker *checker, gtally_error *detail)
{
    if (checker->loaded->api.events)
        return search(checker->path, SHT_DYNSYM, stray_export_of_api, "exports",
                      "export only " GTALLY_PLUGIN_SYMBOL
                      " and the functions that its API calls, with -fvisibility=hidden",
                      detail);
    return search(checker->path, SHT_DYNSYM, stray_export, "exports",
                  "export only " GTALLY_PLUGIN_SYMBOL ", with -fvisibility=hidden", detail);
}

gtally_status gtally_test_libraries(gtally_plugin_checker *checker, gtally_error *detail)
{
    return search(checker->path, SHT_DYNAMIC, barred_library, "links",
                  "reach Vulkan and the host only through the pointers that it is handed", detail);
}
