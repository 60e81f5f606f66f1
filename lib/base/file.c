#include "base/file.h"

#include "base/machine.h"
#include "base/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

abot_status abot_file_open(const char *path, FILE **file, abot_error *error) {
    *file = fopen(path, "rbe");
    return *file ? ABOT_OK : abot_fail_system(error, "the file", "cannot be opened", errno);
}

enum {
    OPENING_BYTES = 4096, /* enough to pass the comments at the top of a text */
    NAME_BYTES_KEPT = 100 /* of the target's name, in that of its temporary file */
};

/* How a file begins, with a NUL after it. */
typedef struct opening {
    char text[OPENING_BYTES + 1];
    size_t size;
} opening;

static bool read_opening(int file, opening *start) {
    ssize_t size = pread(file, start->text, OPENING_BYTES, 0);
    start->size = size < 0 ? 0 : (size_t)size;
    start->text[start->size] = '\0';
    return size >= 0;
}

static bool is_all_numbers(const opening *start) {
    return strspn(start->text, "0123456789+-.eE \t\r\n") == start->size;
}

/* The first word after any byte-order mark, blank lines and comments. */
static abot_text first_word(const opening *start) {
    const char *at = start->text + (strncmp(start->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    while (*(at += strspn(at, " \t\r\n")) == '#')
        at += strcspn(at, "\n");
    return (abot_text){at, strcspn(at, ", \t\r\n")};
}

/* Only the openings count, so that a snapshot which is damaged further on can be saved over. */
static bool is_same_kind(const opening *old, const opening *new) {
    if (strncmp(new->text, ABOT_SNAPSHOT_MAGIC, strlen(ABOT_SNAPSHOT_MAGIC)) == 0)
        return memcmp(old->text, new->text,
                      old->size < ABOT_SNAPSHOT_SIGNATURE ? old->size : ABOT_SNAPSHOT_SIGNATURE) ==
               0;
    if (is_all_numbers(new))
        return is_all_numbers(old);
    abot_text a = first_word(old), b = first_word(new);
    return a.length == b.length && strncasecmp(a.start, b.start, a.length) == 0;
}

static abot_status fail_to_write(int reason, abot_error *error) {
    return abot_fail_system(error, "the file", "cannot be written", reason);
}

/* A rename needs no right to the file itself, and root has every right, so both are asked. */
static abot_status inspect_old(const char *path, const struct stat *about, opening *start,
                               abot_error *error) {
    if (!(about->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return abot_fail_system(error, "the file", "is read-only", EACCES);
    int file = open(path, O_RDWR | O_CLOEXEC);
    int failure = file >= 0 && read_opening(file, start) ? 0 : errno;
    if (file >= 0)
        close(file);
    return failure ? fail_to_write(failure, error) : ABOT_OK;
}

/* Not mkstemp, whose files ignore the umask. Gives -1 and sets errno on failure. */
static int create_beside(const char *path, mode_t mode, char temporary[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    size_t kept = folder + abot_cut_length((abot_text){path + folder, strlen(path + folder)},
                                           NAME_BYTES_KEPT);
    for (unsigned attempt = 0;; attempt++) {
        if (kept >= PATH_MAX || snprintf(temporary, PATH_MAX, "%.*s.%ld-%u.tmp", (int)kept, path,
                                         (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

/* Only root can give a file away, and some file systems have neither owners nor modes. */
static void inherit(int file, const struct stat *old) {
    bool has_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    /* Another group gets no more than everyone had. */
    mode_t lost = has_group ? 0 : S_IRWXG & ~(old->st_mode << 3);
    fchmod(file, old->st_mode & 0777 & ~lost);
}

/* Closes the file. Gives 0 once the contents are on the disk, or else the reason. */
static int fill(int descriptor, abot_file_writer write_contents, const void *context,
                opening *start) {
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        int failure = errno;
        close(descriptor);
        return failure;
    }
    write_contents(file, context);
    int failure = 0;
    if (fflush(file) != 0 || ferror(file) || abot_sync(descriptor) != 0 ||
        !read_opening(descriptor, start))
        failure = errno ? errno : EIO;
    if (fclose(file) != 0 && !failure)
        failure = errno;
    return failure;
}

/* Makes a rename survive a power cut. Some file systems cannot, which loses only the new file. */
static void sync_folder_of(char *path) {
    char *slash = strrchr(path, '/'); /* not dirname, whose result threads share on macOS */
    if (slash)
        slash[1] = '\0';
    int folder = open(slash ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        abot_sync(folder);
        close(folder);
    }
}

static abot_status replace(const char *path, abot_file_writer write_contents, const void *context,
                           abot_error *error) {
    /* A rename would put an ordinary file in the place of a device, or of a symbolic link. */
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? !S_ISREG(old.st_mode) : lstat(path, &old) == 0)
        return abot_fail(error, ABOT_ERROR_ARGUMENT, "the path", "is not an ordinary file");
    char resolved[PATH_MAX], temporary[PATH_MAX];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    opening before = {.size = 0}, after = {.size = 0};
    if (exists)
        ABOT_TRY(inspect_old(target, &old, &before, error));

    int file = create_beside(target, exists ? 0600 : 0666, temporary);
    if (file < 0)
        return fail_to_write(errno, error);
    if (exists)
        inherit(file, &old);
    int failure = fill(file, write_contents, context, &after);
    abot_status status = ABOT_OK;
    if (!failure && before.size && !is_same_kind(&before, &after))
        status =
            abot_fail_system(error, "the file", "is of another kind, and is not replaced", EEXIST);
    else if (failure || rename(temporary, target) != 0)
        status = fail_to_write(failure ? failure : errno, error);
    if (status == ABOT_OK)
        sync_folder_of(temporary);
    else
        unlink(temporary);
    return status;
}

abot_status abot_file_replace(const char *path, abot_file_writer write_contents,
                              const void *context, abot_error *error) {
    ABOT_REQUIRE(path, error);
    return abot_in_file(replace(path, write_contents, context, error), path, error);
}
