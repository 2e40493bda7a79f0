#include "base/asset_cache.h"

typedef struct {
    Object object;
    TableEntry entry;
    Object *asset;
    FileSet files;
} CacheEntry;

static Table entries;

static void destroy(void *self) {
    CacheEntry *entry = self;
    table_remove(&entries, &entry->entry);
    file_set_free(&entry->files);
}

static bool is_current(const void *entry, const void *unused) {
    (void)unused;
    return !file_set_changed(&((const CacheEntry *)entry)->files);
}

static void *noting_files(Object *asset, const CacheEntry *entry, FileSet *reads, Error *error) {
    if (file_set_merge(reads, &entry->files, error)) return asset;
    object_release(asset);
    return NULL;
}

void *asset_obtain(uint64_t key, AssetMaker *make, const void *recipe, FileSet *reads, Error *error) {
    CacheEntry *entry = table_find(&entries, key, is_current, NULL);
    if (entry) return noting_files(object_retain(entry->asset), entry, reads, error);
    entry = object_create(sizeof *entry, destroy, error);
    if (!entry) return NULL;
    entry->asset = noting_files(make(recipe, &entry->files, error), entry, reads, error);
    if (entry->asset && table_insert(&entries, &entry->entry, key, entry, error)) {
        entry->asset->cache_entry = entry;
        return entry->asset;
    }
    object_release(entry->asset);
    object_release(entry);
    return NULL;
}
