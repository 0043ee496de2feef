/* Hooking functions that the program's objects import, by their entries in those objects' offset
 * tables. A layer is loaded too late to interpose, and preloading would change every process of the
 * program. It costs nothing until such a function is called. */
#ifndef GTALLY_IN_PROGRAM_IMPORTS_H
#define GTALLY_IN_PROGRAM_IMPORTS_H

typedef void (*gtally_any_function)(void);

typedef struct gtally_import_hook {
    const char *name;
    gtally_any_function hook;
} gtally_import_hook;

/* For the objects that are loaded now and whose paths match a shell pattern; the program's own is
 * empty. Our layers are left out, so a hook calls the real function by its name. `hooks` ends with
 * a zeroed entry. Any thread; it takes the dynamic loader's lock, so hold none of ours. */
void gtally_imports_hook(const char *pattern, const gtally_import_hook *hooks);

#endif
