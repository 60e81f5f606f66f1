#ifndef ABOT_BASE_CHECKSUM_H
#define ABOT_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of zlib and PNG, so that any language can check a snapshot. */
uint32_t abot_crc32(const unsigned char *bytes, size_t size);

#endif
