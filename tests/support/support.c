#define _DARWIN_C_SOURCE /* or macOS hides mkdtemp */

#include "support/support.h"

#include <ftw.h>
#include <limits.h>
#include <unistd.h>

abot_error error;

static char scratch[] = "/tmp/adaptbot-test-XXXXXX";

int enter_scratch_folder(void **state) {
    (void)state;
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int remove_scratch_folder(void **state) {
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void check_status(abot_status status, abot_status wanted, const char *words, const char *file,
                  int line) {
    char message[1024] = "";
    if (status != ABOT_OK && status != ABOT_DONE)
        abot_error_format(&error, message, sizeof message);
    if (status == wanted && (!words || (strstr(message, words) && error.status == status)))
        return;
    print_error("wanted %s \"%s\", got %s \"%s\"\n", abot_status_text(wanted), words ? words : "",
                abot_status_text(status), message);
    _fail(file, line);
}

void check_near(double a, double b, double tolerance, const char *file, int line) {
    if (fabs(a - b) <= tolerance)
        return;
    print_error("%.17g and %.17g differ by more than %g\n", a, b, tolerance);
    _fail(file, line);
}

void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    bytes read = {.size = (size_t)ftell(file)};
    read.data = calloc(read.size + 1, 1);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(read.data, 1, read.size, file), read.size);
    fclose(file);
    return read;
}

const char *outside_file(const char *name) {
    static char path[PATH_MAX];
    const char *folder = getenv("ADAPTBOT_TEST_DATA");
    if (!folder || access(folder, R_OK) != 0)
        skip();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `kind` is a name.
#define DEFINE_SAVE(kind)                                                                          \
    bytes save_##kind(const abot_##kind *kind) {                                                   \
        bytes saved = {0};                                                                         \
        assert_ok(abot_##kind##_save(kind, NULL, 0, &saved.size, &error));                         \
        saved.data = malloc(saved.size);                                                           \
        assert_ok(abot_##kind##_save(kind, saved.data, saved.size, &saved.size, &error));          \
        return saved;                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_SAVE(map)
DEFINE_SAVE(recovery)
DEFINE_SAVE(elites)
DEFINE_SAVE(rbn)
DEFINE_SAVE(coupling)

void assert_same_bytes(bytes a, bytes b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
    free(a.data);
    free(b.data);
}

void reseal(bytes snapshot) {
    uint32_t crc = UINT32_MAX;
    size_t end = snapshot.size - 4;
    for (size_t bit = 0; bit < 8 * end; bit++)
        crc = crc >> 1 ^ ((crc ^ (uint32_t)snapshot.data[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    for (size_t i = 0; i < 4; i++)
        snapshot.data[end + i] = (unsigned char)(~crc >> 8 * i);
}

abot_map *random_map(uint32_t rows, uint32_t descriptors, uint64_t seed) {
    abot_random random;
    abot_random_init(&random, seed, 0);
    size_t count = (size_t)rows * (3 + descriptors);
    double *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = abot_random_uniform(&random);
    abot_space space = {sizeof space, .parameter_count = 2, .descriptor_count = descriptors};
    abot_rows table = {sizeof table, rows, .scores = numbers, .parameters = numbers + rows,
                       .descriptors = numbers + (size_t)3 * rows};
    abot_map *map;
    assert_ok(abot_map_create(&space, &table, &map, &error));
    free(numbers);
    return map;
}

abot_map *line_map(const double *positions, const double *scores, uint32_t count) {
    abot_space space = {sizeof space, .descriptor_count = 1};
    abot_rows rows = {sizeof rows, count, .descriptors = positions, .scores = scores};
    abot_map *map;
    assert_ok(abot_map_create(&space, &rows, &map, &error));
    return map;
}

abot_rows rows_of(const abot_map *map) {
    abot_rows rows = {sizeof rows};
    assert_ok(abot_map_get_rows(map, &rows, &error));
    return rows;
}

abot_space space_of(const abot_map *map) {
    abot_space space = {sizeof space};
    assert_ok(abot_map_get_space(map, &space, &error));
    return space;
}
