#include "platform/watcher.h"

#include "base/clock.h"

/* In seconds. */
static const double POLL_INTERVAL = 0.015, SETTLING_POLL_INTERVAL = 0.003, SETTLE = 0.006;

/* A file that is missing or empty is most likely half-way through a save. */
static const double SETTLE_WHEN_UNFINISHED = 0.25;

/* Polling many files, or slow ones, takes at most one part in this many of a core. */
static const double TIME_SHARE = 250;

bool watcher_poll(Watcher *watcher, const FileSet *files) {
    double now = clock_now();
    if (now < watcher->next_poll) return false;
    uint64_t signature = 0;
    bool unfinished = false;
    double start = clock_thread_seconds();
    ARRAY_EACH (file, &files->files) {
        FileStamp stamp = file_stamp((*file)->path);
        if (file_stamp_equal(stamp, (*file)->stamp)) continue;
        signature = hash_bytes(signature, &stamp, sizeof stamp) | 1;
        unfinished = unfinished || stamp.size == 0;
    }
    if (signature != watcher->signature) watcher->settled_at = now + (unfinished ? SETTLE_WHEN_UNFINISHED : SETTLE);
    watcher->signature = signature;
    if (signature && now >= watcher->settled_at) {
        *watcher = (Watcher){0};
        return true;
    }
    double idle = MIN(MAX(POLL_INTERVAL, (clock_thread_seconds() - start) * TIME_SHARE), 0.5);
    watcher->next_poll = now + (signature ? SETTLING_POLL_INTERVAL : idle);
    return false;
}
