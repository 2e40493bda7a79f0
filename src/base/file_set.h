/* The files that something was made from, each as it was when it was read. Live reload and caches both ask it. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/table.h"

/* All zero for a file that is missing. It follows symbolic links. */
typedef struct {
    uint64_t inode, size, modified_ns, changed_ns;
} FileStamp;

typedef struct {
    TableEntry entry;
    FileStamp stamp;
    char path[];
} SeenFile;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(SeenFile *) files;
    Table by_path;
} FileSet;

FileStamp file_stamp(const char *path);
bool file_stamp_equal(FileStamp a, FileStamp b);

/* Notes `path` as it is now. Call it before reading, so that a save during the read counts as a change.
 * A path that is in the set keeps its first stamp. A NULL set notes nothing. */
bool file_set_add(FileSet *set, const char *path, Error *error);
bool file_set_merge(FileSet *set, const FileSet *other, Error *error);
void file_set_remove(FileSet *set, const char *path);

/* Whether any file differs from its stamp now. */
bool file_set_changed(const FileSet *set);

/* Takes every file as it is now for unchanged. */
void file_set_restamp(FileSet *set);

void file_set_free(FileSet *set);
