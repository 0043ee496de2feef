/* Taking folders out of paths, since they name users, hosts and projects. Any thread. */
#ifndef GTALLY_RUN_PRIVACY_FOLDERS_H
#define GTALLY_RUN_PRIVACY_FOLDERS_H

/* The end of `path`, after the last slash or backslash that something follows. */
const char *gtally_file_name(const char *path);

/* Shortens each path in a sentence to its file's name, but for those of the system, which remedies
 * name. A path is what starts with /, ./, ../ or ~/. */
void gtally_remove_folders(char *text);

#endif
