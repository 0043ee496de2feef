/* The calls by which a program ends without its exit handlers: _exit, quick_exit, daemon and the
 * exec family. */
#ifndef GTALLY_IN_PROGRAM_SUDDEN_EXITS_H
#define GTALLY_IN_PROGRAM_SUDDEN_EXITS_H

/* Has `save` called before each, in this process and not in its children. That may be in a signal
 * handler, and the program goes on if an exec fails. It covers the objects that are loaded now, but
 * not a bare system call. The last call holds, of either layer. Threads are as for imports.h. */
void gtally_before_sudden_exit(void (*save)(void));

#endif
