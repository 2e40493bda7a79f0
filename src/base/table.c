#include "base/table.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) { return XXH3_64bits_withSeed(bytes, size, seed); }

uint64_t hash_string(uint64_t seed, const char *string) { return hash_bytes(seed, string, strlen(string)); }

static TableEntry **bucket(const Table *table, uint64_t hash) {
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void link_entry(Table *table, TableEntry *entry) {
    entry->next = *bucket(table, entry->hash);
    *bucket(table, entry->hash) = entry;
}

static bool grow(Table *table, Error *error) {
    Table grown = {.count = table->count, .bucket_count = MAX(table->bucket_count * 2, 16)};
    grown.buckets = memory_allocate(grown.bucket_count, sizeof(TableEntry *), error);
    if (!grown.buckets) return false;
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (TableEntry *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(&grown, entry);
        }
    }
    memory_free(table->buckets);
    *table = grown;
    return true;
}

bool table_insert(Table *table, TableEntry *entry, uint64_t hash, void *owner, Error *error) {
    if (table->count == table->bucket_count && !grow(table, error)) return false;
    *entry = (TableEntry){.hash = hash, .owner = owner};
    link_entry(table, entry);
    table->count++;
    return true;
}

void table_remove(Table *table, TableEntry *entry) {
    if (!entry->owner) return;
    TableEntry **link = bucket(table, entry->hash);
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    entry->owner = NULL;
    if (--table->count) return;
    memory_free(table->buckets);
    *table = (Table){0};
}

void *table_find(const Table *table, uint64_t hash, bool (*matches)(const void *owner, const void *key),
                 const void *key) {
    for (TableEntry *entry = table->count ? *bucket(table, hash) : NULL; entry; entry = entry->next)
        if (entry->hash == hash && matches(entry->owner, key)) return entry->owner;
    return NULL;
}
