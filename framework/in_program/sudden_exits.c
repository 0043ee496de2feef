#include "in_program/sudden_exits.h"

#include "in_program/imports.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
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

static const gtally_import_hook hooks[] = {
    {"_exit", (gtally_any_function)hook_exit},
    {"_Exit", (gtally_any_function)hook_exit},
    {"quick_exit", (gtally_any_function)hook_quick_exit},
    {"daemon", (gtally_any_function)hook_daemon},
    {"execl", (gtally_any_function)hook_execl},
    {"execle", (gtally_any_function)hook_execle},
    {"execlp", (gtally_any_function)hook_execlp},
    {"execv", (gtally_any_function)hook_execv},
    {"execve", (gtally_any_function)hook_execve},
    {"execveat", (gtally_any_function)hook_execveat},
    {"execvp", (gtally_any_function)hook_execvp},
    {"execvpe", (gtally_any_function)hook_execvpe},
    {"fexecve", (gtally_any_function)hook_fexecve},
    {0},
};

void gtally_before_sudden_exit(void (*save)(void))
{
    saver = save;
    owner = getpid();
    gtally_imports_hook("*", hooks);
}
