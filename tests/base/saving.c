/* Whatever stops a save, the old file or the new one is there, whole. */
#include "support/subjects.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct writer {
    abot_status (*write)(const specimen *s, const char *path, abot_error *error);
    const char *function, *subject;
} writer;

static abot_status write_text_map(const specimen *s, const char *path, abot_error *e) {
    return abot_map_write_text(s->handle, path, ABOT_LAYOUT_NATURE, e);
}

static abot_status write_bnet(const specimen *s, const char *path, abot_error *e) {
    return abot_rbn_write_bnet(s->handle, path, e);
}

/* Besides each kind's `_save_file`. */
static const writer text_writers[] = {{write_text_map, "abot_map_write_text", "map"},
                                      {write_bnet, "abot_rbn_write_bnet", "rbn"}};

static void require_a_writer(const char *function) {
    bool is_known = !strstr(function, "_write");
    for (size_t i = 0; i < COUNT_OF(text_writers); i++)
        is_known |= strcmp(function, text_writers[i].function) == 0;
    if (!is_known)
        fail_msg("text_writers lacks %s", function);
}

TEST(the_table_has_every_writer) {
    for_each_public_function(require_a_writer);
}

typedef struct attempt {
    writer writer;
    specimen specimen;
    bytes whole; /* the new file */
} attempt;

static const char old_text[] = "the old file";

static void for_each_writer(void (*test)(const attempt *)) {
    FOR_EACH_SNAPSHOT_KIND(kind) {
        attempt a = {.specimen = used_specimen(kind)};
        for (size_t i = 0; i <= COUNT_OF(text_writers); i++) {
            a.writer = i ? text_writers[i - 1]
                         : (writer){kind->snapshots->save_file, .subject = kind->name};
            if (strcmp(a.writer.subject, kind->name) != 0)
                continue;
            assert_ok(a.writer.write(&a.specimen, "whole", &error));
            a.whole = read_file("whole");
            test(&a);
            free(a.whole.data);
        }
        free_specimen(&a.specimen);
    }
}

static void put_old_file(void) {
    remove("saved");
    write_text("saved", old_text);
}

static bool is_new(const attempt *a) {
    bytes found = read_file("saved");
    bool is_old = strcmp((char *)found.data, old_text) == 0;
    assert_true(is_old ||
                (found.size == a->whole.size && !memcmp(found.data, a->whole.data, found.size)));
    free(found.data);
    return !is_old;
}

static size_t remove_temporary_files(void) {
    glob_t found;
    glob("saved?*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static abot_status write_within(const attempt *a, size_t limit) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max});
    abot_status status = a->writer.write(&a->specimen, "saved", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
}

static void fill_the_disk(const attempt *a) {
    put_old_file();
    const size_t limits[] = {0, 1, a->whole.size / 2, a->whole.size - 1};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        assert_refused(write_within(a, limits[i]), ABOT_ERROR_SYSTEM,
                       "saved: the file cannot be written: File too large");
    disk_is_full = true; /* as some file systems only say when the data is flushed */
    abot_status status = a->writer.write(&a->specimen, "saved", &error);
    disk_is_full = false;
    assert_refused(status, ABOT_ERROR_SYSTEM, "No space left");
    assert_false(is_new(a));
    assert_int_equal(remove_temporary_files(), 0);
    assert_ok(write_within(a, a->whole.size));
    assert_true(is_new(a));
}

TEST(a_full_disk_keeps_the_old_file_and_leaves_no_litter) {
    signal(SIGXFSZ, SIG_IGN);
    for_each_writer(fill_the_disk);
}

static void die_at_once(int number) {
    (void)number;
    raise(SIGKILL);
}

static void assert_was_killed(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void kill_at_random_bytes(const attempt *a) {
    put_old_file();
    for (int i = 0; i < 3; i++) {
        size_t limit = any_below((uint32_t)a->whole.size);
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            signal(SIGXFSZ, die_at_once);
            _exit(write_within(a, limit));
        }
        assert_was_killed(child);
        assert_false(is_new(a));
    }
    assert_ok(a->writer.write(&a->specimen, "saved", &error));
    assert_true(is_new(a));
    assert_int_equal(remove_temporary_files(), 3);
}

TEST(a_save_killed_in_mid_write_keeps_the_old_file) {
    for_each_writer(kill_at_random_bytes);
}

static void kill_at_random_moments(const attempt *a) {
    for (int i = 0; i < 10; i++) {
        put_old_file();
        int started[2];
        assert_int_equal(pipe(started), 0);
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            alarm(60);
            close(started[1]);
            while (a->writer.write(&a->specimen, "saved", NULL) == ABOT_OK)
                ;
            _exit(1);
        }
        close(started[1]);
        assert_int_equal(read(started[0], &(char){0}, 1), 0);
        close(started[0]);
        nanosleep(&(struct timespec){.tv_nsec = any_below(1000000)}, NULL);
        kill(child, SIGKILL);
        assert_was_killed(child);
        is_new(a);
        assert_in_range(remove_temporary_files(), 0, 1);
    }
}

TEST(a_save_killed_at_any_moment_leaves_the_old_file_or_the_new) {
    for_each_writer(kill_at_random_moments);
}

RUN_TESTS(T(the_table_has_every_writer), T(a_full_disk_keeps_the_old_file_and_leaves_no_litter),
          T(a_save_killed_in_mid_write_keeps_the_old_file),
          T(a_save_killed_at_any_moment_leaves_the_old_file_or_the_new))
