#include "run/privacy/command_line.h"

#include "run/privacy/folders.h"
#include "util/array.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define DIGEST_PREFIX " ... #"

/* Whoever can compare two runs can also try guesses against a digest, however it is made. So it is
 * too short to confirm one: one in 65,536 wrong guesses fits too, and one in 256 for a secret. */
enum { DIGEST_DIGITS = 4, DIGEST_MASK = 0xffff };

/* The length of the word at the start of `line`. Unless it is NULL, `plain` gets the word without
 * its quotes. A backslash stays, since Wine's paths have them. */
static size_t read_word(const char *line, char *plain)
{
    size_t length = 0;
    for (char closing = '\0'; line[length] && (closing || !strchr(" \t\n", line[length]));) {
        const char next = line[length++];
        if (next == closing) {
            closing = '\0';
        } else if (!closing && strchr("'\"`", next)) {
            closing = next;
        } else if (!closing && next == '$' && line[length] == '(') {
            closing = ')';
        } else {
            length +=
                next == '\\' && closing != '\'' && line[length] && strchr(" \"", line[length]);
            if (plain)
                *plain++ = line[length - 1];
        }
    }
    if (plain)
        *plain = '\0';
    return length;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\n");
}

static bool is_assignment(const char *word)
{
    const size_t length =
        strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length && word[length] == '=';
}

static bool is_short(const char *line)
{
    const char *digest = strstr(line, DIGEST_PREFIX);
    return digest && strlen(digest) == strlen(DIGEST_PREFIX) + DIGEST_DIGITS &&
           strspn(digest + strlen(DIGEST_PREFIX), "0123456789abcdef") == DIGEST_DIGITS;
}

char *gtally_program_name(const char *line)
{
    /* Its name has no quotes, whatever is in it. */
    if (is_short(line))
        return strndup(line, (size_t)(strstr(line, DIGEST_PREFIX) - line));
    for (line += strspn(line, " \t\n({"); is_assignment(line);)
        line = skip_blanks(line + read_word(line, NULL));
    char *word = malloc(strlen(line) + 1);
    if (!word)
        return NULL;
    read_word(line, word);
    /* Chromium, for one, rewrites its whole command line as its first argument. */
    char *options = strstr(word, " -");
    if (options)
        *options = '\0';
    const char *name = gtally_file_name(word);
    return memmove(word, name, strlen(name) + 1);
}

/* As in --api-key or DB_PASSWORD. */
static bool names_secret(const char *name, size_t length)
{
    static const char *const endings[] = {"token",  "secret",     "password",   "passwd", "pass",
                                          "pin",    "passphrase", "key",        "auth",   "pwd",
                                          "cookie", "credential", "credentials"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(endings); i++) {
        const size_t bytes = strlen(endings[i]);
        if (length >= bytes && strncasecmp(name + length - bytes, endings[i], bytes) == 0)
            return true;
    }
    return false;
}

/* It goes by blanks and not by quotes, to see into the script of `sh -c` too. */
static unsigned digest_of(const char *line)
{
    uint64_t plain = 0, secrets = 0;
    bool follows_secret_option = false;
    for (const char *word = skip_blanks(line); *word;) {
        const size_t length = strcspn(word, " \t\n");
        const size_t name_length = strcspn(word, "= \t\n");
        const bool is_secret_name = names_secret(word, name_length);
        const size_t plain_length = follows_secret_option ? 0
                                    : is_secret_name      ? name_length
                                                          : length;
        plain = XXH3_64bits_withSeed(word, plain_length, plain);
        if (plain_length < length)
            secrets = XXH3_64bits_withSeed(word + plain_length, length - plain_length, secrets);
        follows_secret_option = is_secret_name && *word == '-' && name_length == length;
        word = skip_blanks(word + length);
    }
    return (plain ^ (uint8_t)secrets) & DIGEST_MASK;
}

char *gtally_short_command(const char *line)
{
    if (is_short(line))
        return strdup(line);
    char *name = gtally_program_name(line);
    if (!name || strcmp(name, line) == 0)
        return name;
    char *text;
    const int length =
        asprintf(&text, "%s" DIGEST_PREFIX "%0*x", name, DIGEST_DIGITS, digest_of(line));
    free(name);
    return length < 0 ? NULL : text;
}
