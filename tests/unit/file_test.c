#include "support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/asset_cache.h"

static size_t size;

static void expect_text(const char *path, const char *expected) {
    char *text = file_read_text(path, NULL, &size, &error);
    assert_non_null(text);
    assert_string_equal(text, expected);
    assert_int_equal(size, strlen(expected));
    memory_free(text);
}

static void text_loses_its_byte_order_mark_and_utf16_is_refused(void **state) {
    expect_text(save_text("marked.txt", "\xEF\xBB\xBFone\r\n"), "one\r\n");
    expect_text(save_text("empty.txt", ""), "");
    save("wide.txt", "\xFF\xFEo\0n\0", 6);
    EXPECT_FAILURE(file_read_text("wide.txt", NULL, &size, &error), "file-encoding", "Save it as UTF-8");
}

static void what_is_no_file_is_named_without_waiting(void **state) {
    save_text("Hull.vert", "");
    EXPECT_FAILURE(file_read("hull.vert", NULL, &size, &error), "file-missing", "Did you mean \"Hull.vert\"?");
    EXPECT_FAILURE(file_read("builtin:/nothing", NULL, &size, &error), "file-missing", "builtin:/nothing");
    EXPECT_FAILURE(file_read(".", NULL, &size, &error), "file-read", "a folder");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    EXPECT_FAILURE(file_read("pipe", NULL, &size, &error), "file-read", "a pipe or device");
}

static void a_file_past_the_limit_is_refused_unread(void **state) {
    assert_int_equal(truncate(save_text("huge.lua", ""), TEXT_FILE_MAX_BYTES + 1), 0);
    EXPECT_FAILURE(file_read_text("huge.lua", NULL, &size, &error), "limit", "256 MiB");
}

static void a_write_makes_folders_and_follows_links(void **state) {
    assert_int_equal(symlink("new/deep/file.txt", "link.txt") | symlink("loop", "loop"), 0);
    assert_true(file_write("link.txt", "one", 3, &error));
    assert_true(file_write("link.txt", "two", 3, &error));
    expect_text("new/deep/file.txt", "two");
    EXPECT_FAILURE(file_write("link.txt/below", "", 0, &error), "file-write", "Not a directory");
    EXPECT_FAILURE(file_write("loop", "", 0, &error), "file-write", "symbolic links");
    EXPECT_FAILURE(file_write("new", "", 0, &error), "file-write", "Is a directory");
}

static void a_write_that_runs_out_of_room_leaves_the_old_file_and_no_other(void **state) {
    static char large[100000];
    assert_true(file_write("alone/file.txt", "old", 3, &error));
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, before.rlim_max});
    bool written = file_write("alone/file.txt", large, 20, &error); /* fails only on closing */
    written |= file_write("alone/file.txt", large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_FAILURE(written, "file-write", "alone/file.txt");
    expect_text("alone/file.txt", "old");
    remove("alone/file.txt");
    assert_int_equal(rmdir("alone"), 0);
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    struct stat status;
    save_text("private", "one");
    assert_int_equal(chmod("private", 0600), 0);
    assert_true(file_write("private", "two", 3, &error));
    assert_int_equal(stat("private", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0600);
}

static void a_set_notices_arrival_replacement_and_removal(void **state) {
    FileSet set = {0};
    assert_null(file_read("watched", &set, &size, &error));
    assert_false(file_set_changed(&set));
    save_text("watched", "one");
    assert_true(file_set_add(&set, "watched", &error));
    assert_true(file_set_changed(&set));
    file_set_restamp(&set);
    assert_false(file_set_changed(&set));
    assert_true(file_write("watched", "two", 3, &error));
    assert_true(file_set_changed(&set));
    file_set_restamp(&set);
    remove("watched");
    assert_true(file_set_changed(&set));
    file_set_remove(&set, "watched");
    assert_false(file_set_changed(&set));
    file_set_free(&set);
}

static int made;

static void *make_asset(const void *path, FileSet *files, Error *problem) {
    char *bytes = file_read(path, files, &size, problem);
    if (!bytes) return NULL;
    memory_free(bytes);
    made++;
    return object_create(sizeof(Object), NULL, problem);
}

static bool obtain_twice(const void *path) {
    FileSet reads = {0}, later_reads = {0};
    void *first = asset_obtain(1, make_asset, path, &reads, &error);
    void *second = first ? asset_obtain(1, make_asset, path, &later_reads, &error) : NULL;
    if (second) assert_true(first == second && later_reads.files.count == 1);
    object_release(first), object_release(second);
    file_set_free(&reads), file_set_free(&later_reads);
    return second != NULL;
}

static void an_asset_is_shared_while_held_and_unchanged(void **state) {
    void *first = asset_obtain(1, make_asset, save_text("asset", "one"), NULL, &error);
    assert_true(obtain_twice("asset"));
    assert_int_equal(made, 1);
    save_text("asset", "changed");
    assert_true(obtain_twice("asset"));
    assert_int_equal(made, 2);
    object_release(first);
    assert_true(fail_each_allocation(obtain_twice, "asset") > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_loses_its_byte_order_mark_and_utf16_is_refused),
        cmocka_unit_test(what_is_no_file_is_named_without_waiting),
        cmocka_unit_test(a_file_past_the_limit_is_refused_unread),
        cmocka_unit_test(a_write_makes_folders_and_follows_links),
        cmocka_unit_test(a_write_that_runs_out_of_room_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(a_set_notices_arrival_replacement_and_removal),
        cmocka_unit_test(an_asset_is_shared_while_held_and_unchanged),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
