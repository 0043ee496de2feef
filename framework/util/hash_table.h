/* uthash, set up never to exit. After HASH_ADD, check GTALLY_HASH_ADDED. */
#ifndef GTALLY_UTIL_HASH_TABLE_H
#define GTALLY_UTIL_HASH_TABLE_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#define GTALLY_HASH_ADDED(item) ((item)->hh.tbl != NULL)

#endif
