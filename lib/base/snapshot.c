#include "base/snapshot.h"

#include "base/checksum.h"

/* As in PNG, the high bit and the line ending show up a transfer in text mode. */
static const unsigned char magic[8] = {0x89, 'A', 'B', 'O', 'T', '\r', '\n', 0x1a};

void abot_write_bytes(abot_writer *writer, const void *bytes, size_t size) {
    if (writer->buffer)
        memcpy(writer->buffer + writer->size, bytes, size);
    writer->size += size;
}

static void write_little_endian(abot_writer *writer, uint64_t value, size_t size) {
    unsigned char bytes[8];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
    abot_write_bytes(writer, bytes, size);
}

void abot_write_u32(abot_writer *writer, uint32_t value) {
    write_little_endian(writer, value, 4);
}

void abot_write_u32s(abot_writer *writer, const uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        abot_write_u32(writer, values[i]);
}

void abot_write_u64(abot_writer *writer, uint64_t value) {
    write_little_endian(writer, value, 8);
}

void abot_write_float(abot_writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    abot_write_u32(writer, bits);
}

void abot_write_double(abot_writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    abot_write_u64(writer, bits);
}

void abot_write_doubles(abot_writer *writer, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        abot_write_double(writer, values[i]);
}

bool abot_reader_has(abot_reader *reader, uint64_t count, size_t item_size) {
    if (count > reader->left / item_size)
        reader->failed = true;
    return !reader->failed;
}

const unsigned char *abot_read_bytes(abot_reader *reader, size_t size) {
    if (!abot_reader_has(reader, size, 1))
        return NULL;
    reader->next += size;
    reader->left -= size;
    return reader->next - size;
}

static uint64_t read_little_endian(abot_reader *reader, size_t size) {
    const unsigned char *bytes = abot_read_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

uint32_t abot_read_u32(abot_reader *reader) {
    return (uint32_t)read_little_endian(reader, 4);
}

void abot_read_u32s(abot_reader *reader, uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = abot_read_u32(reader);
}

uint64_t abot_read_u64(abot_reader *reader) {
    return read_little_endian(reader, 8);
}

float abot_read_float(abot_reader *reader) {
    uint32_t bits = abot_read_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double abot_read_double(abot_reader *reader) {
    uint64_t bits = abot_read_u64(reader);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void abot_read_doubles(abot_reader *reader, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = abot_read_double(reader);
}

abot_status abot_snapshot_save(const abot_snapshot_kind *kind, const void *handle, void *buffer,
                               size_t capacity, size_t *size, abot_error *error) {
    ABOT_REQUIRE(size, error);
    abot_writer counter = {0};
    kind->write(&counter, handle);
    *size = ABOT_SNAPSHOT_HEADER + counter.size + ABOT_SNAPSHOT_TRAILER;
    if (!buffer)
        return ABOT_OK;
    if (capacity < *size)
        return abot_fail_expected(error, ABOT_ERROR_MEMORY, "buffer", "has too few bytes",
                                  (double)capacity, (double)*size);

    abot_writer writer = {.buffer = buffer};
    abot_write_bytes(&writer, magic, sizeof magic);
    abot_write_bytes(&writer, kind->tag, sizeof kind->tag);
    abot_write_u32(&writer, kind->version);
    abot_write_u64(&writer, *size);
    kind->write(&writer, handle);
    abot_write_u32(&writer, abot_crc32(buffer, writer.size));
    return ABOT_OK;
}

abot_status abot_snapshot_check_header(const unsigned char *header, size_t available, uint64_t size,
                                       abot_error *error) {
    if (available == 0)
        return abot_fail(error, ABOT_ERROR_FORMAT, "the snapshot", "is empty");
    if (memcmp(header, magic, available < sizeof magic ? available : sizeof magic) != 0)
        return abot_fail(error, ABOT_ERROR_FORMAT, "this", "is not a libadaptbot snapshot");
    if (available < ABOT_SNAPSHOT_HEADER || size < ABOT_SNAPSHOT_HEADER + ABOT_SNAPSHOT_TRAILER)
        return abot_fail(error, ABOT_ERROR_FORMAT, "the snapshot", "is cut off");

    abot_reader size_field = {.next = header + ABOT_SNAPSHOT_HEADER - 8, .left = 8};
    uint64_t claimed = abot_read_u64(&size_field);
    if (claimed != size)
        return abot_fail_expected(error, ABOT_ERROR_FORMAT, "the snapshot",
                                  size < claimed ? "is cut off: it has too few bytes"
                                                 : "has too many bytes",
                                  (double)size, (double)claimed);
    return ABOT_OK;
}

abot_status abot_snapshot_open(const abot_snapshot_kind *kind, const void *snapshot, size_t size,
                               abot_reader *reader, abot_error *error) {
    ABOT_REQUIRE(snapshot, error);
    const unsigned char *bytes = snapshot;
    ABOT_TRY(abot_snapshot_check_header(bytes, size, size, error));
    size_t checked = size - ABOT_SNAPSHOT_TRAILER;
    abot_reader trailer = {.next = bytes + checked, .left = ABOT_SNAPSHOT_TRAILER};
    if (abot_read_u32(&trailer) != abot_crc32(bytes, checked))
        return abot_fail(error, ABOT_ERROR_FORMAT, "the snapshot",
                         "is damaged: its checksum is wrong");
    if (memcmp(bytes + sizeof magic, kind->tag, sizeof kind->tag) != 0)
        return abot_fail(error, ABOT_ERROR_FORMAT, "the snapshot", kind->wrong_kind);

    abot_reader version_field = {.next = bytes + sizeof magic + sizeof kind->tag, .left = 4};
    uint32_t version = abot_read_u32(&version_field);
    if (version == 0)
        return abot_fail_snapshot(error);
    if (version > kind->version)
        return abot_fail_expected(error, ABOT_ERROR_UNSUPPORTED, "the snapshot's version",
                                  "needs a newer libadaptbot", version, kind->version);
    *reader = (abot_reader){.next = bytes + ABOT_SNAPSHOT_HEADER,
                            .left = checked - ABOT_SNAPSHOT_HEADER,
                            .version = version};
    return ABOT_OK;
}

abot_status abot_snapshot_close(const abot_reader *reader, abot_error *error) {
    return reader->failed || reader->left ? abot_fail_snapshot(error) : ABOT_OK;
}
