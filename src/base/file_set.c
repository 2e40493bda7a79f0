#include "base/file_set.h"

#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

FileStamp file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (FileStamp){0};
    /* Pipes, devices and folders change without being saved. */
    if (!S_ISREG(status.st_mode)) return (FileStamp){.inode = status.st_ino, .size = 1};
    return (FileStamp){status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                       nanoseconds(status.st_ctim)};
}

bool file_stamp_equal(FileStamp a, FileStamp b) { return memcmp(&a, &b, sizeof a) == 0; }

static bool has_path(const void *file, const void *path) { return string_equal(((const SeenFile *)file)->path, path); }

static SeenFile *find(const FileSet *set, const char *path) {
    return table_find(&set->by_path, hash_string(0, path), has_path, path);
}

static bool insert(FileSet *set, const char *path, FileStamp stamp, Error *error) {
    if (!set || find(set, path)) return true;
    size_t size = strlen(path) + 1;
    SeenFile *file = memory_allocate(1, sizeof *file + size, error);
    if (!file || !array_reserve(&set->files, set->files.count + 1, error) ||
        !table_insert(&set->by_path, &file->entry, hash_string(0, path), file, error)) {
        memory_free(file);
        return false;
    }
    file->stamp = stamp;
    memcpy(file->path, path, size);
    set->files.items[set->files.count++] = file;
    return true;
}

bool file_set_add(FileSet *set, const char *path, Error *error) {
    return path_is_builtin(path) || insert(set, path, file_stamp(path), error);
}

bool file_set_merge(FileSet *set, const FileSet *other, Error *error) {
    ARRAY_EACH (file, &other->files)
        if (!insert(set, (*file)->path, (*file)->stamp, error)) return false;
    return true;
}

static void drop(FileSet *set, size_t position) {
    SeenFile *file = set->files.items[position];
    set->files.items[position] = set->files.items[--set->files.count];
    table_remove(&set->by_path, &file->entry);
    memory_free(file);
}

void file_set_remove(FileSet *set, const char *path) {
    const SeenFile *file = find(set, path);
    for (size_t i = 0; file && i < set->files.count; i++) {
        if (set->files.items[i] != file) continue;
        drop(set, i);
        return;
    }
}

bool file_set_changed(const FileSet *set) {
    ARRAY_EACH (file, &set->files)
        if (!file_stamp_equal((*file)->stamp, file_stamp((*file)->path))) return true;
    return false;
}

void file_set_restamp(FileSet *set) {
    ARRAY_EACH (file, &set->files) (*file)->stamp = file_stamp((*file)->path);
}

void file_set_free(FileSet *set) {
    while (set->files.count) drop(set, set->files.count - 1);
    array_free(&set->files);
}
