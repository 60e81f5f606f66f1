#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

abot_status abot_file_open(const char *path, FILE **file, abot_error *error) {
    *file = fopen(path, "rbe");
    return *file ? ABOT_OK : abot_fail_system(error, "the file", "cannot be opened", errno);
}

/* Not mkstemp, whose files ignore the umask. Gives NULL and sets errno on failure. */
static FILE *create_beside(const char *path, char temporary[PATH_MAX]) {
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(temporary, PATH_MAX, "%s.%ld-%u.tmp", path, (long)getpid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(temporary, "wbxe");
        if (file || errno != EEXIST)
            return file;
    }
}

/* Gives 0 once the contents are on the disk, or else the reason. */
static int flush_and_close(FILE *file) {
    int failure = 0;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0)
        failure = errno ? errno : EIO;
    if (fclose(file) != 0 && !failure)
        failure = errno;
    return failure;
}

/* Makes a rename survive a power cut. Some file systems cannot, which loses only the new file. */
static void sync_folder_of(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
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

    FILE *file = create_beside(target, temporary);
    if (!file)
        return abot_fail_system(error, "the file", "cannot be written", errno);
    if (exists)
        fchmod(fileno(file), old.st_mode & 0777);
    write_contents(file, context);
    int failure = flush_and_close(file);
    if (!failure && rename(temporary, target) != 0)
        failure = errno;
    if (failure) {
        unlink(temporary);
        return abot_fail_system(error, "the file", "cannot be written", failure);
    }
    sync_folder_of(temporary);
    return ABOT_OK;
}

abot_status abot_file_replace(const char *path, abot_file_writer write_contents,
                              const void *context, abot_error *error) {
    ABOT_REQUIRE(path, error);
    return abot_in_file(replace(path, write_contents, context, error), path, error);
}
