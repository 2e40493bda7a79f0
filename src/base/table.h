/* A hash table whose entries live inside the caller's structs. It keeps hashes only: the caller compares keys. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

typedef struct TableEntry {
    struct TableEntry *next;
    uint64_t hash;
    void *owner;
} TableEntry;

/* A zeroed one is empty, and an emptied one holds no memory. */
typedef struct {
    TableEntry **buckets;
    size_t count, bucket_count;
} Table;

/* Chains: pass one result as the next `seed`. Start from 0. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *string);

bool table_insert(Table *table, TableEntry *entry, uint64_t hash, void *owner, Error *error);

/* Does nothing for a zeroed entry that was never inserted. */
void table_remove(Table *table, TableEntry *entry);

/* The owner with this hash for which `matches(owner, key)` holds, or NULL. */
void *table_find(const Table *table, uint64_t hash, bool (*matches)(const void *owner, const void *key),
                 const void *key);
