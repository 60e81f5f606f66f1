/*
 * Any file is refused with a message, or gives a map that is written out and read back exactly.
 * The first byte chooses the layout and the number of descriptors: "0" to "3" give one descriptor.
 */
#include "fuzz/target.h"

static void write_and_read_back(const abot_map *map, abot_layout layout, uint32_t descriptors) {
    abot_map *again;
    assert_ok(abot_map_write_text(map, "written.txt", layout, &error));
    assert_ok(abot_map_read_text("written.txt", layout, descriptors, &again, &error));
    assert_int_equal(abot_map_fingerprint(map), abot_map_fingerprint(again));
    abot_map_destroy(again);

    bytes saved = save_map(map);
    assert_ok(abot_map_load(saved.data, saved.size, &again, &error));
    assert_same_bytes(saved, save_map(again));
    abot_map_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    abot_layout layout = (abot_layout)(ABOT_LAYOUT_NATURE + data[0] % 4);
    uint32_t descriptors = 1U + data[0] / 4 % 4;
    remove("given.txt"); /* some file systems flush a file that is overwritten */
    remove("written.txt");
    write_file("given.txt", data + 1, size - 1);
    abot_map *map;
    abot_status status = abot_map_read_text("given.txt", layout, descriptors, &map, &error);
    assert_int_equal(status == ABOT_OK, map != NULL);
    if (status == ABOT_OK)
        write_and_read_back(map, layout, descriptors);
    else
        assert_refused(status, error.status, "given.txt");
    abot_map_destroy(map);
    return 0;
}
