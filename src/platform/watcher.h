/* Notices saves. It polls by path, since a watch on an inode dies at an editor's first rename-over, and it waits for
 * the files to settle, so that a save in several steps, or of several files, counts once. */
#pragma once

#include "base/file_set.h"

/* A zeroed one is ready. */
typedef struct {
    double next_poll;
    double settled_at;  /* when the change in progress counts as finished */
    uint64_t signature; /* of the stamps that differ; 0 if none does */
} Watcher;

/* True once `files` differ from their stamps and have stopped changing. It stays true until the caller reads them
 * again or calls file_set_restamp. Cheap to call before `next_poll`. */
bool watcher_poll(Watcher *watcher, const FileSet *files);
